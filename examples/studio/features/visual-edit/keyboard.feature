Feature: Without a mouse

  # `greenroom test --profile all --tags @browser-smoke --browser webkit` runs this in another engine.
  @browser-smoke
  Scenario: A page is made, written and saved with the keyboard alone
    Given a project of my own
    And I open the project
    And the "{{unique.project}}" heading should be focused
    When I press "Tab" 3 times
    Then the "New page" button should be focused
    When I press "Enter"
    Then the "Title" field in the "New page" dialog should be focused
    When I type "Programme"
    And I press "Enter"
    Then the "Programme" heading should be focused
    When I press "Tab" 2 times
    Then the "Add text" button should be focused
    When I press "Enter"
    And I type "Stalls open at ten."
    And I press "Shift+Tab" 6 times
    Then the "Save" button should be focused
    When I press "Enter"
    Then the status should contain "Saved"
    When I reload the page
    Then the preview should read:
      | Stalls open at ten. |
