Feature: The assistant

  Scenario: I ask the assistant <message>
    * I fill the "Message" field with "<message>"
    * I click the "Send" button

  Scenario: the chat should show <text>
    * the "Chat" log should contain "<text>"

  Scenario: the assistant should have finished
    * I should see the "Send" button
    * I should not see the "Stop generating" button
