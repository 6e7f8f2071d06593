Feature: Stubs
  Scenario: A stub answers
    Given the API answers GET "/api/notes" with 200:
      """
      { "count": 7 }
      """
    When I open "/"
    And I click the "Count" button
    Then I should see "7 notes"
    When I go offline
    And I click the "Count" button
    Then I should see "No network"
