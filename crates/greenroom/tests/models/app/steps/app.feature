Feature: Steps of the app
  Scenario: the app hears <text>
    * I send POST "/ask" with '{"text": "<text>"}'

  Scenario: I wait for <file>
    * I run "until [ -e <file> ]; do sleep 0.02; done" within 60 seconds
