Feature: Traffic and settling
  Background:
    Given I open "/traffic.html"

  Scenario: A request and its reply are seen
    Then the page should not have sent POST "/api/notes"
    When I click the "Save" button
    Then the page should have sent POST "/api/*"
      """
      { "text": "Hi" }
      """
    When I remember "$.id" from the response to POST "/api/notes" as "id"
    And I remember "$.text" from the response as "text"
    And I remember the response header "Location" as "place"
    Then the value "{{id}} {{text}} {{place}}" should be "7 Hi /api/notes/7"

  Scenario: A request has another body
    When I click the "Save" button
    And I wait for the page to settle
    Then the page should have sent POST "/api/notes" within 200ms
      """
      { "text": "Ho" }
      """
    # fails: the page sent POST /api/notes, but with another body

  Scenario: A request is sent that should not be
    When I click the "Save" button
    Then the page should not have sent POST "/api/notes"
    # fails: the page sent POST /api/notes

  Scenario: There is no reply to remember
    When I remember "$.id" from the response to POST "/api/notes" as "id" within 1s
    # fails: the page has not sent POST /api/notes after 1s

  Scenario: An error that follows a request is not missed
    When I click the "Load" button
    Then I should not see "Could not load" within 2s
    # fails: the text "Could not load" is not gone after 2s

  Scenario: An event stream does not keep the page from settling
    When I click the "Listen" button
    Then I should see "hello"
    And I should not see "Error"

  Scenario: A request never ends
    When I click the "Wait" button
    And I wait for the page to settle within 200ms
    # fails: the page has not settled after 200ms: GET …/api/never has not finished

  Scenario: Errors that are expected fail nothing
    Given I expect a server error from GET "/api/broken"
    And I expect a page error containing "jam"
    When I click the "Print" button
    And I click the "Jam" button

  Scenario: Another server error is expected
    Given I expect a server error from POST "/api/broken"
    # fails later: GET /api/broken answered 500…
    When I click the "Print" button

  Scenario: Another page error is expected
    Given I expect a page error containing "toner"
    # fails later: uncaught exception in the page: …paper jam
    When I click the "Jam" button

  Scenario: The network goes and comes back
    When I go offline
    And I click the "Save" button
    Then I should see "No network"
    When I go online
    And I click the "Save" button
    Then I should see "Saved"

  Scenario: No page opens offline
    When I go offline
    # fails later: cannot open …/home.html…
    And I open "/home.html"
