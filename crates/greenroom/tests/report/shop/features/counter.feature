Feature: At the counter
  @money
  Scenario: An order is placed by phone
    When I send POST "/api/orders/8"

  Scenario: The till opens at the second try
    When I run "test -e till || { touch till; exit 1; }"

  @skip
  Scenario: 灯笼 are counted
    When I run "true"

  Scenario: The day ends
    When I run "true"
