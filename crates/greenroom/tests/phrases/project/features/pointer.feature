Feature: The pointer
  Background:
    Given I open "/pointer.html"

  Scenario: Each kind of click arrives once
    When I click the "Save" button
    And I right-click the "Save" button
    And I double-click the "Save" button
    Then the status should have the value "click menu click click double"

  Scenario: A name is misspelt
    When I click the "Sav" button within 200ms
    # fails: no "Sav" button after 200ms
    # note: nearest: the "Save" button

  Scenario: A button is disabled
    When I double-click the "Pay" button within 200ms
    # fails: cannot double-click the "Pay" button after 200ms: it is not enabled

  Scenario: A transparent layer stays
    When I click the "Under" button within 200ms
    # fails: cannot click the "Under" button after 200ms: it is not under the pointer
    # note: covered by <div id="veil">

  Scenario: A transparent layer leaves, a dialog slides in, and a header sticks
    When I click the "Lift" button
    And I click the "Under" button
    And I click the "Open" button
    And I click the "Confirm" button in the dialog
    And I click the "Far" button
    And I click the "Save" button
    Then the status should have the value "under confirmed far click"

  Scenario: A list is rendered every 50 ms
    When I click the "Poll" button
    And I click the "Stop" button in the listitem containing "Job b"
    And I click the first "Stop" button
    Then the status should have the value "b a"

  Scenario: A handler arrives late
    When I open "/late.html"
    And I click the "Save" button
    Then the status should have the value "handled"

  Scenario: A click outside closes a menu
    When I click the "Options" button
    And I click outside the menu
    Then the menu should be hidden

  Scenario: There is no menu to click outside
    When I click outside the menu within 200ms
    # fails: no menu after 200ms
    # note: it exists but is hidden

  Scenario: Hovering and scrolling show more
    When I hover over the "Help" button
    Then I should see "Opens the manual"
    When I scroll to the "Far" button
    Then the title should be "The end"

  Scenario: What is covered cannot be hovered over
    When I hover over the "Under" button within 200ms
    # fails: cannot hover over the "Under" button after 200ms: it is not under the pointer

  Scenario: There is nothing to scroll to
    When I scroll to the "Farther" button within 200ms
    # fails: no "Farther" button after 200ms

  Scenario: A card is dragged
    When I drag the "Card" text to the "Done" region
    Then the status should have the value "dropped card"

  Scenario: A drag gives the page's timers their turn
    When I drag the "Card" text to the "Shelf" region
    And I click the "Carry on" button
    Then the status should have the value "landed next"

  Scenario: A drop leads to another page
    When I drag the "Card" text to the "Exit" region
    Then the URL should be "/home.html"

  Scenario: There is nowhere to drag to
    When I drag the "Card" text to the "Doing" region within 1s
    # fails: no "Doing" region after 1s
    # note: nearest: the "Done" region
