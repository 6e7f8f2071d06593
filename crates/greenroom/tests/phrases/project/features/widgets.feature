Feature: Markup that frameworks make
  Background:
    Given I open "/widgets.html"

  Scenario: A label's colon or star may be left out, and a whole match wins
    Then the "Name" field should have the value "colon"
    And the "Code" field should have the value "plain"

  Scenario: A field in a table answers to its column
    When I fill the "Pages" field with "12"
    Then the "Chapters" table should have these rows:
      | Heading | Pages |
      |         | 12    |

  Scenario: A table whose rows scroll apart from its headers is not empty
    Then the first table should have these rows within 1s:
      | Item |
    # fails: the first table does not have these rows after 1s
    # note: its rows are "Toner"

  Scenario: A hidden select is used through its widget, which is searched
    When I select "Le Guin" from the "Author" field
    Then the "Author" field should have the value "Le Guin"

  Scenario: A virtual list has options with no role, and draws its value over its input
    Then the "Size" field should be empty
    When I select "Large" from the "Size" field
    Then the "Size" field should have the value "Large"

  Scenario: A straight quote matches a curly one, but not the reverse
    Then I should see the "I'm \"sure\"" button
    And I should see the "I'm \"sure\"" text
    And I should see '"sure"'
    And I should not see "It’s plain"
