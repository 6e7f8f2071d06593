Feature: WCAG AA
  Scenario Outline: Every view, in <scheme> at <width> pixels
    Given the colour scheme is <scheme>
    And the viewport is <width> by 800
    When I open "{{env.RESULTS}}/failed/report.html"
    Then the page should meet WCAG AA
    When I click the "A lantern is bought" link
    And I check the "Show all activity" checkbox
    And I click the "HTML" button
    Then the page should meet WCAG AA
    When I click the "Timing" link
    Then the page should meet WCAG AA
    When I click the "API coverage" link
    Then the page should meet WCAG AA

    Examples:
      | scheme | width |
      | light  | 1280  |
      | dark   | 1280  |
      | light  | 360   |
