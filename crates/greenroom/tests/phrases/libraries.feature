Feature: Component libraries
  Scenario Outline: A form of <library> is used as a plain one is
    When I open "/<library>.html"
    And I fill in the fields:
      | Email  | ann@example.com |
      | Size   | Large           |
      | Gift   | checked         |
      | Alerts | checked         |
    And I check the "Express" radio
    Then the "Email" field should have the value "ann@example.com"
    And the "Size" field should have the value "Large"
    And the "Gift" checkbox should be checked
    And the "Alerts" field should be checked
    And the "Volume" slider should have the value "30"
    And the "General" tab should be selected
    And the "Billing" tab should be disabled
    And I should not see "Folded"
    When I click the /More/ button
    Then I should see "Folded"
    When I click the /^Options/ button
    And I click the "Archive" menuitem
    Then I should not see the menu
    When I click the last "Open" button
    And I click the "Confirm" button in the "Delete it?" dialog
    Then I should not see the dialog

    Examples:
      | library  |
      | mui      |
      | radix    |
      | shoelace |

  Scenario: An autocomplete is selected from
    When I open "/mui.html"
    And I select "Paris" from the "City" field
    Then the "City" field should have the value "Paris"
