Feature: Pages

  Scenario: A page opens from its project
    Given I open "/projects"
    When I click the "Team handbook" link
    And I click the "Welcome" link in the "Pages" list
    Then I should see the "Your first week" heading in the "Preview" frame within 5 seconds
    And the "Title" field should have the value "Welcome"
    And the title should be "Welcome · Studio"

  Scenario: An edit shows in the preview before it is saved
    Given I open "/pages/welcome"
    Then the "Save" button should be disabled
    When I fill the "Content" field in the "Block 1" group with "Your first day"
    Then I should see the "Your first day" heading in the "Preview" frame
    And the status should contain "Unsaved changes"
    And the "Save" button should be enabled

  # The tag starts this one scenario without the suite's actor.
  @unauthenticated
  Scenario: A visitor cannot read a page
    When I open "/pages/welcome"
    Then I should see the "Sign in" heading
    And I should not see "Your first week"
