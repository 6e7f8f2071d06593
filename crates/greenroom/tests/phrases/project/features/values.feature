Feature: Values
  Scenario: A text and a command's output are remembered
    When I remember "a b" as "text"
    And I remember the output of "echo first; echo {{text}}" as "output"
    Then the value "{{output}}" should be "a b"
    And the value "{{output}}" should not be "a"

  Scenario: A remembered value is another
    When I remember "a" as "text"
    Then the value "{{text}}" should be "b"
    # fails: the value is "a", not "b"

  Scenario: A command fails
    When I remember the output of "exit 3" as "output"
    # fails: the command exited with status 3

  Scenario: A reply lacks a field
    When I send GET "/api/notes"
    And I remember "$.id" from the response as "id"
    # fails: $.id finds nothing in the response

  Scenario: A reply lacks a header
    When I send GET "/api/notes"
    And I remember the response header "Location" as "place"
    # fails: the reply to GET /api/notes has no header Location
