Feature: Finding a project
  Smoke scenarios share the sample projects, so they read them and change nothing.

  Background:
    Given I open "/projects"

  Scenario: Archived projects are listed only on request
    Then I should see 3 listitem elements in the "Projects" list
    And I should not see the "Winter fair" link
    When I check the "Show archived" checkbox
    Then the listitem containing "Winter fair" should contain "Archived"

  Scenario: Projects can be sorted by age
    Then the first listitem in the "Projects" list should contain "Spring launch"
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
