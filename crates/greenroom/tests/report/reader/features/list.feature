Feature: The list of scenarios
  Background:
    Given I open "{{env.RESULTS}}/failed/report.html"

  Scenario: Failures come first, by their cause
    Then the title should be "Failed: 3 scenarios failed · Greenroom"
    And the first article should contain "Likely cause: backend"
    And the "Clues" list in the first article should contain "services/shop.log"
    And I should see these links in the first article:
      | A lantern is bought         |
      | An order is placed by phone |
    And the second article should contain "Likely cause: front end"
    And I should see the "flaky" image in the third article
    And I should see these links in the "Other scenarios" region:
      | The shop opens   |
      | The day ends     |
      | 灯笼 are counted |

  Scenario Outline: Searching for <query>
    When I fill the "Search" field with '<query>'
    Then the status containing "of 7 scenarios" should contain "<count> of 7"
    And I should see the "<found>" link

    Examples:
      | query           | count | found                       |
      | LANTERN bought  | 1     | A lantern is bought         |
      | 灯笼            | 1     | 灯笼 are counted            |
      | "your receipt"  | 1     | A lantern is bought         |
      | backend -bought | 1     | An order is placed by phone |
      | counter.feature | 4     | The day ends                |

  Scenario: Filters add up, and outlast a reload and a visit to a scenario
    When I click the "Failed 3" button
    And I select "@money" from the "Tag" field
    And I select "counter" from the "Suite" field
    Then the URL should match /#status=failed&tag=%40money&suite=counter$/
    When I reload the page
    And I click the "An order is placed by phone" link
    And I click the "Back to the list" link
    Then I should see "1 of 7 scenarios"
    And the "Failed 1" button should have the attribute "aria-pressed" set to "true"
    When I fill the "Search" field with "(nothing["
    Then I should see "No scenario matches."
    When I click the "Clear the filters" link
    Then I should see the "The day ends" link

  Scenario: The keyboard is enough
    When I press "/"
    And I type "money"
    And I press "Tab" 9 times
    Then the "A lantern is bought" link should be focused
    When I press "Enter"
    Then the "A lantern is bought" heading should be focused
    When I press "j"
    Then I should see the "An order is placed by phone" heading
    When I press "u"
    Then the "An order is placed by phone" link should be focused

  Scenario: Time is told by phase and by step
    When I click the "Timing" link
    Then the "Phases" table should contain these rows:
      | Phase     |
      | Scenarios |
    And the "Phases" table should contain "Start shop"
    When I click the 'When I click the "Buy" button' link in the "Slowest steps" table
    Then the button containing "I click" should have the attribute "aria-current" set to "true"

  Scenario: Operations that were never called are named
    When I click the "API coverage" link
    Then the "Never called" table should have these rows:
      | Id          | Calls |
      | cancelOrder | 0     |
    And the "Called" table should contain "placeOrder"
