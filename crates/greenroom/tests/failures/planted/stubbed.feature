Feature: Faults planted in the fixture lane

  Scenario: contract: a stub has drifted
    Given the API answers GET "/api/auth/me" with 200:
      """
      { "mail": "editor@example.com" }
      """
    When I open "/"

  Scenario: front end: a layer covers the button
    Given I open "/veiled.html"
    When I click the "Go" button within 1 second

  Scenario: environment: a script's host is down
    When I open "/widget.html"
    Then I should see "Widget" within 1 second
