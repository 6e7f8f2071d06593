Feature: States that a healthy back end seldom shows
  The real front end runs against stubs, and no service is started. A call that nothing stubs fails the scenario.

  Background:
    Given the API knows me as "Robin"

  Scenario: A new account has no projects
    Given the API answers GET "/api/projects" with 200:
      """
      []
      """
    When I open "/projects"
    Then the status should contain "No projects"
    And the banner should contain "Robin"

  Scenario: A title that looks like markup stays text
    Given the API lists the project "<em>Fish</em> & chips"
    When I open "/projects"
    Then I should see the "<em>Fish</em> & chips" link

  Scenario: A search that cannot reach the server keeps the list
    Given the API lists the project "Spring launch"
    And I open "/projects"
    And I should see the "Spring launch" link
    And the API fails GET "/api/projects"
    When I fill the "Search" field with "winter"
    Then the alert should contain "Studio cannot be reached."
    And I should see the "Spring launch" link

  Scenario: A slow refusal keeps the dialog open, with what was typed
    Given the API lists the project "Spring launch"
    And the API answers POST "/api/projects" with 503 after 300 milliseconds
      """
      { "code": "unavailable", "message": "Studio is being updated." }
      """
    And I open "/projects"
    When I click the "New project" button
    And I fill the "Title" field with "Summer fair"
    And I click the "Create" button
    Then the alert in the "New project" dialog should contain "Studio is being updated."
    And the "Title" field should have the value "Summer fair"
