Feature: Shop
  Background:
    Given it works

  @green
  Scenario Outline: Buy <item>
    When it works

    Examples:
      | item |
      | 茶   |
      | cake |

  Scenario: Pay
    When evidence is attached
    Then it breaks
    And nobody wrote this step

  Scenario: Undefined
    When nobody wrote this step

  Scenario: Pending
    When it is pending

  Scenario: Ambiguous
    When two definitions match

  @flaky
  Scenario: Flaky
    When it works the second time

  Scenario: Skipped
    When the rest is skipped

  @broken-before
  Scenario: Broken before
    When it works

  @broken-after
  Scenario: Broken after
    When it works
