Feature: Working together
  Each actor has a browser context of their own.

  Scenario: The second of two people to save a page is warned, and overwrites nothing
    Given a project of my own
    And it has a page that reads "Music", "Food" and "Lanterns"
    And I open the page
    When I change block 1 to "Jazz"
    And I act as "editor"
    And I open the page
    And I change block 3 to "Fireworks"
    And I save the page
    And I act as "admin"
    And I click the "Save" button
    Then the alert should contain "Reload to see their version"
    When I reload the page
    Then the status should contain "Last saved by Editor"
    And the preview should read:
      | Music     |
      | Food      |
      | Fireworks |
