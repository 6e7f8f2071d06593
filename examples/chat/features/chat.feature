Feature: Asking the shop assistant

  Background:
    Given I open "/"

  Scenario: An answer shows while it is being written
    When I fill the "Ask about the shop" field with "How did the shop begin?"
    And I click the "Send message" button
    Then I should see "It began in a garage,"
    But I should not see "and then it grew"
    When I release the "story" dialogue
    Then I should see the outcome of the "story" dialogue

  Scenario: A second question continues the conversation
    When I fill the "Ask about the shop" field with "When are you open?"
    And I click the "Send message" button
    Then I should see "We are open from nine to five."
    When I fill the "Ask about the shop" field with "And on Sundays?"
    And I click the "Send message" button
    Then I should see the outcome of the "hours" dialogue
    And I should see "We are open from nine to five."

  Scenario: The assistant looks up the stock
    When I fill the "Ask about the shop" field with "Do you have a lamp?"
    And I click the "Send message" button
    Then I should see "We have 7 in stock."

  Scenario: An overloaded model is explained
    When I fill the "Ask about the shop" field with "Is anybody there?"
    And I click the "Send message" button
    Then I should see "The assistant is not available" in the alert
