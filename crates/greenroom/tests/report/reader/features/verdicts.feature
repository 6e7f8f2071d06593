Feature: Verdicts
  Scenario: A run that passed
    When I open "{{env.RESULTS}}/passed/report.html"
    Then the banner should have the attribute "class" set to "good"
    And I should not see the "Failures" region
    And the page should meet WCAG AA

  Scenario: A problem outside the scenarios is shown whatever the filters
    When I open "{{env.RESULTS}}/broken/report.html#q=nothing"
    Then the banner should have the attribute "class" set to "bad"
    And the "Problems outside the scenarios" region should contain "the shutters are stuck"
    And the page should meet WCAG AA
