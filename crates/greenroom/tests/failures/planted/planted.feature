Feature: Planted faults
  Each name begins with the cause that it should be given.

  Background:
    Given a project of my own

  Scenario: backend: a write answers 500
    Given I open the project
    When I rename the project to "Boom"
    Then I should see the "Boom" heading within 1 second

  Scenario: backend: the same write, for another project, and no step notices
    Given I open the project
    When I rename the project to "Boom"

  Scenario: backend: an API step answers 500
    When I send POST "/api/projects"
      """
      { "title": "Boom" }
      """

  Scenario: front end: a handler throws
    Given I open the project
    When I click the "Archive" button
    Then I should see the "Restore" button within 1 second

  Scenario: contract: a reply lacks a field
    When it has the picture "sunrise.png"

  Scenario: model: no dialogue matches
    Given I open the project
    When I ask the assistant "Something that nobody scripted"
    Then the chat should show "An answer"

  Scenario: model: the run fails
    Given I open the project
    When I ask the assistant "Write a jingle"
    Then the chat should show "A jingle" within 2 seconds

  @unseeded
  Scenario: environment: a seed is blocked
    When I open the project

  Scenario: test: a name is misspelt
    Given I open the project
    When I click the "Renmae" button within 2 seconds

  Scenario: test: a phrase matches many elements
    Given I open the project
    When I click the button within 2 seconds

  Scenario: unknown: the page says something else
    When I open the project
    Then I should see "A sentence that was never written" within 1 second
