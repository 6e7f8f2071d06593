Feature: The page editor

  Scenario: I open the page
    * I open "/pages/{{page}}"

  Scenario: I change block <number> to <text>
    * I fill the "Content" field in the "Block <number>" group with "<text>"

  Scenario: I save the page
    * I click the "Save" button
    * the status should contain "Saved"

  # Only a reload shows that a change was kept: until then, the page could be showing its own copy.
  Scenario: I save and reload the page
    * I save the page
    * I reload the page

  Scenario: the preview should read:
    * I should see these paragraph elements in the "Preview" frame:
      | {{table}} |
