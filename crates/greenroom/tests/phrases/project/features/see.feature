Feature: What a page shows
  Background:
    Given I open "/shop.html"

  Scenario: Elements and texts are seen
    Then I should see the "Shop" heading
    And I should see the /Saved at \d+/ text
    And I should see "SALE NOW ON"
    And I should see "Basic" in the "plan" element
    And I should not see "Team" in the "plan" element
    And I should not see "Folded away"
    And I should not see the "Admin" listitem
    And the second listitem in the "Pages" navigation should contain "Back"
    And the "Pages" navigation should not contain "Admin"
    And the "Pages" navigation should be visible
    When I click the "Buy" button in the area containing "Team"
    Then I should see "Bought for the team"

  Scenario: Two elements match
    Then I should see the "Delete" button within 200ms
    # fails: the "Delete" button matches 2 elements after 200ms
    # note: the second "Delete" button

  Scenario: An area cannot show an absence
    Then I should not see "Buy" in the area containing "Team"
    # fails: …an area has no edge of its own…

  Scenario: An element stays
    Then I should not see the "Pay" button within 1s
    # fails: the "Pay" button is not gone after 1s

  Scenario: A text is hidden
    Then I should see "Folded away" within 200ms
    # fails: the text "Folded away" is not seen after 200ms
    # note: it exists but is hidden

  Scenario: A text is elsewhere
    Then I should see "Team" in the "plan" element within 200ms
    # fails: the "plan" element does not contain "Team" after 200ms
    # note: its text is "Basic Buy"

  Scenario: An element holds what it should not
    Then the "Pages" navigation should not contain "Home" within 1s
    # fails: the "Pages" navigation still contains "Home" after 1s

  Scenario: An element is not hidden
    Then the "Pay" button should be hidden within 1s
    # fails: the "Pay" button is not gone after 1s

  Scenario: Items are counted and read in order
    Then I should see 2 listitem elements in the "Pages" navigation
    And I should see 2 "Delete" buttons
    And I should see 0 alerts
    And I should see these tabs:
      | General |
      | Billing |

  Scenario: The count is another
    Then I should see 3 listitem elements within 200ms
    # fails: the count of listitem elements is not 3 after 200ms
    # note: found 2: "Home", "Back"

  Scenario: The order is another
    Then I should see these tabs within 200ms:
      | Billing |
      | General |
    # fails: the list of tab elements is not "Billing", "General" after 200ms
    # note: it is "General", "Billing"

  Scenario: A table's rows are read by their headers
    Then the "Stock" table should contain these rows:
      | Status | Name    |
      | paid   | Scanner |
    When I click the "Delete" button in the row containing "Scanner"
    Then the "Stock" table should have these rows:
      | Name    | Status |
      | Printer | unpaid |

  Scenario: Unpaid is not paid
    Then the "Stock" table should contain these rows within 200ms:
      | Name    | Status |
      | Printer | paid   |
    # fails: the "Stock" table does not have these rows after 200ms
    # note: "Printer | unpaid"

  Scenario: States, values and attributes hold
    Then the "Pay" button should be disabled
    And the "Back" link should be enabled
    And the "General" tab should be selected
    And the "Billing" tab should not be selected
    And the "Logo" image should be loaded
    And the "More" button should be collapsed
    When I click the "More" button
    Then the "More" button should be expanded
    And the "Coupon" field should not have the value "SPR"
    And the "Back" link should have the attribute "href" set to "/home.html"

  Scenario: A state needs its element
    Then the "Typo" checkbox should be unchecked within 200ms
    # fails: no "Typo" checkbox after 200ms

  Scenario: An image is broken
    Then the "Banner" image should be loaded within 1s
    # fails: the "Banner" image is not loaded after 1s
    # note: it is broken

  Scenario: A field is not empty
    Then the "Coupon" field should be empty within 200ms
    # fails: the "Coupon" field is not empty after 200ms
    # note: it is "SPRING"

  Scenario: A value is another
    Then the "Coupon" field should have the value "SPR" within 200ms
    # fails: the value of the "Coupon" field is not "SPR" after 200ms

  Scenario: An attribute is missing
    Then the "Back" link should have the attribute "rel" set to "prev" within 200ms
    # fails: the attribute "rel" of the "Back" link is not "prev" after 200ms
    # note: it has no such attribute

  Scenario: Parts of the page are remembered
    When I remember the text of the heading as "title"
    And I remember the value of the "Coupon" field as "coupon"
    And I remember the attribute "href" of the "Back" link as "back"
    Then the value "{{title}} {{coupon}} {{back}}" should be "Shop SPRING /home.html"

  Scenario: A heading has no value to remember
    When I remember the value of the heading as "title" within 1s
    # fails: cannot read the heading after 1s
    # note: it has no value

  Scenario: There is no attribute to remember
    When I remember the attribute "rel" of the "Back" link as "rel" within 1s
    # fails: cannot read the "Back" link after 1s
    # note: it has no such attribute

  Scenario: A field's error is tied to it, and styled
    Then the "Remark" field should be invalid
    And the "Coupon" field should be valid
    And the "Remark" field should be described as "Too short"
    And the "Coupon" field should not be described as "Too short"
    And the "Too short" text should have the style "color" set to "#f00"
    And the heading should have the style "font-weight" set to "bold"
    And the heading should not have the style "color" set to "red"

  Scenario: An error belongs to another field
    Then the "Coupon" field should be described as "Too short" within 200ms
    # fails: the "Coupon" field is not described as "Too short" after 200ms
    # note: it has no description

  Scenario: A style is another
    Then the heading should have the style "font-size" set to "12px" within 200ms
    # fails: the "font-size" of the heading is not "12px" after 200ms
    # note: it is "32px"

  Scenario: A misspelt property proves nothing
    Then the heading should not have the style "colour" set to "red"
    # fails: …: `colour: red` is not CSS
