Feature: Pages
  Background:
    Given I open "/pages"

  Scenario: Open a page
    Then I should see "Pages"

  Scenario: Save a page
    When I click the "Save" button
    Then I should see "Saved"

  Scenario: Rename a page
    When I click the "Rename" button

  @skip
  Scenario: Print a page
    When I click the "Print" button

  Scenario: 发布/撤回页面
    When I click the "发布" button

  Scenario Outline: Export as <format>
    When I click the "<format>" button

    Examples:
      | format |
      | PDF    |
      | HTML   |
