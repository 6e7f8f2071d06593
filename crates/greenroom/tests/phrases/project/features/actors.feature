Feature: Several actors
  Scenario: Each actor has a browser of their own
    Given I act as "ann"
    And I open "/board.html"
    And I fill the "Note" field with "{{unique.note}}"
    And I click the "Post" button
    And I should see "Ann: {{unique.note}}"
    When I act as "bob"
    And I open "/board.html"
    Then I should see "Hello, Bob"
    And I should see "Ann: {{unique.note}}"
    When I act as a visitor
    And I open "/board.html"
    Then I should see "Hello, stranger"
    When I act as "ann"
    Then the "Note" field should have the value "{{unique.note}}"

  Scenario: An error in an earlier actor's page counts
    Given I act as "ann"
    # fails later: uncaught exception in the page: …lost the plot
    And I open "/board.html"
    And I click the "Break" button
    When I act as "bob"
    And I open "/board.html"

  Scenario: A visitor has no page yet
    Given I act as "ann"
    And I open "/board.html"
    When I act as a visitor
    # fails later: no page is open
    Then I should see "Hello, Ann" within 200ms
