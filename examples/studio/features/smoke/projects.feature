Feature: Finding a project
  Smoke scenarios share the sample projects, so they read them and change nothing.
  Other suites add projects meanwhile, so none of these counts the list.

  Background:
    Given I open "/projects"

  Scenario: Archived projects are listed only on request
    Then I should see the "Spring launch" link
    And I should not see the "Winter fair" link
    When I check the "Show archived" checkbox
    Then the listitem containing "Winter fair" should contain "Archived"

  Scenario: Projects can be sorted by age
    Then the first listitem in the "Projects" list should not contain "Team handbook"
    When I select "Oldest first" from the "Sort" field
    Then the first listitem in the "Projects" list should contain "Team handbook"

  Scenario Outline: Searching for <words> finds <project>
    When I fill the "Search" field with "<words>"
    Then I should see the "<project>" link
    And I should not see the "<other>" link

    Examples:
      | words    | project       | other         |
      | handbook | Team handbook | Spring launch |
      | SPRING   | Spring launch | Team handbook |
