Feature: Scenarios that are green, and prove less than they seem to

  Background:
    Given a project of my own
    And it has a page that reads "Music", "Food" and "Lanterns"

  Scenario: only a toast
    Given I open the page
    When I change block 1 to "Jazz"
    And I click the "Save" button
    Then the status should contain "Saved"

  Scenario: true before the action
    When I open the page
    And I click the "Move up" button in the "Block 3" group
    Then I should see "Lanterns"

  Scenario: believes the reply
    When I send PATCH "/api/projects/{{project}}" with '{"title": "{{unique.renamed}}"}'
    Then "$.title" in the response should be "{{unique.renamed}}"

  # Fault: drop POST /api/projects/*/pages
  Scenario: checks one write of two
    When I send POST "/api/projects/{{project}}/pages" with '{"title": "Map"}'
    And I send DELETE "/api/projects/{{project}}"
    Then GET "/api/projects/{{project}}" should eventually match:
      """
      { "archived": true }
      """

  Scenario: only an absence
    Given I open the project
    When I ask the assistant "Suggest a slogan"
    Then I should not see "The assistant could not answer."
