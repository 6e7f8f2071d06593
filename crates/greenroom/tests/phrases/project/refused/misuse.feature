Feature: Phrases that cannot be right
  Scenario: An actor is unknown
    Given I act as "anne"
    # fails: …anne…

  Scenario: A key is unknown
    When I press "Control+Entre"
    # fails: …Entre…

  Scenario: A time is not one
    Given the time is "tomorrow"
    # fails: "tomorrow" is not a time such as 2030-01-31T09:00:00Z

  Scenario: A name cannot be a placeholder's
    When I remember "a" as "my value"
    # fails: "my value" cannot be a value's name

  Scenario: An empty text is sought
    Then I should see ""
    # fails: the text to look for is empty, so this step could not prove anything

  Scenario: An exclusion has no reason
    Then the page should meet WCAG AA except:
      | color-contrast | |
    # fails: an exclusion needs a reason

  Scenario: An exception names nothing
    Then the page should meet WCAG AA except
    # fails: this step needs a table under it

  Scenario: A selector has a class name
    When I click the "button.primary" selector
    # fails: `.primary` is a class name, which can change with the page's styling
