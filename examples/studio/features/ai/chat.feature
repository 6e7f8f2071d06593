Feature: Chatting with the assistant
  Studio calls OpenAI with its real client, and Greenroom answers from dialogues/.

  Background:
    Given a project of my own
    And I open the project

  Scenario: A chat goes on over several messages, and is kept
    When I ask the assistant "Suggest a slogan"
    Then the chat should show "Something new is growing, and you can grow with it."
    And the assistant should have finished
    # The Enter that commits an input method's text must not send it.
    When I compose "再短一点" into the "Message" field
    Then the "Message" field should have the value "再短一点"
    When I press "Enter"
    Then I should see the outcome of the "slogan" dialogue
    When I reload the page
    Then the chat should show "Grow with us."

  Scenario: An answer shows while it is still being written
    When I ask the assistant "Tell me a long story"
    Then the chat should show "Once upon a time"
    And I should not see "The end."
    When I release the "story" dialogue
    Then I should see the outcome of the "story" dialogue

  Scenario: Stopping keeps what was said, and hangs up on the model
    When I ask the assistant "Tell me a long story"
    Then the chat should show "Once upon a time"
    When I click the "Stop generating" button
    Then the "story" dialogue should have been abandoned
    When I reload the page
    Then the chat should show "Once upon a time"
    And I should see "Stopped"
    And I should not see "The end."

  Scenario: The user is told when the model's answer breaks off
    When I ask the assistant "Are you there?"
    Then I should see "The assistant could not answer. Try again."
    And the assistant should have finished
    When I reload the page
    Then the chat should show "Are you there?"
