Feature: Reading
  Background:
    Given I open "/"

  Scenario: A reply that the browser has cached still meets the contract
    When I click the "Count" button
    Then I should see "1 notes"
    When I reload the page
    And I click the "Count" button
    Then I should see "1 notes"

  Scenario: A write in a read-only suite
    When I click the "Write" button
