Feature: One scenario
  Scenario: A failure has its cause, its error and its evidence
    When I open "{{env.RESULTS}}/failed/report.html#scenario=2"
    Then the "Failure" region should contain "Likely cause: backend"
    And the "Failure" region should contain "features/browser.feature:12"
    And the "Timeline" region should contain "/api/orders/7 500 ledger_locked"
    And the "Diagnosis" region should contain "the ledger is locked </script><!-- for order 7"
    And the button containing "Your receipt" should be disabled
    And I should not see "fraud-check" in the "Timeline" region
    When I check the "Show all activity" checkbox
    Then I should see "fraud-check" in the "Timeline" region
    And the "During step 1" list should contain "GET / came in"
    When I click the "Accessibility tree" button
    Then I should see 'heading "Lanterns"'
    When I click the "2 scenarios failed alike" link
    Then I should see "2 of 7 scenarios"

  Scenario: Each step has its pictures, with its target marked
    When I open "{{env.RESULTS}}/failed/report.html#scenario=2"
    And I click the button containing "I open"
    Then the "The page after step 1" image should be loaded
    When I press "ArrowDown"
    Then the "The page before step 2" image should be loaded
    And I should see the "The step's target" image
    When I click the "Enlarge" button
    Then I should see the "The step's target" image in the dialog
    When I press "Escape"
    And I click the "After" button
    Then the "The page after step 2" image should be loaded

  Scenario: The video plays and scrubs, and the steps follow it
    When I open "{{env.RESULTS}}/failed/report.html#scenario=2"
    And I click the "Time" slider
    And I press "Home"
    Then the "Video" image should be loaded
    And the button containing "I open" should have the attribute "aria-current" set to "true"
    When I click the "Play" button
    Then the button containing "Thank you" should have the attribute "aria-current" set to "true"

  Scenario: The failure and the command are copied
    When I open "{{env.RESULTS}}/failed/report.html#scenario=2"
    And I click the "Copy command" button
    Then the clipboard should hold "greenroom test features/browser.feature:9"
    When I click the "Copy as Markdown" button
    Then the clipboard should hold "{{env.MARKDOWN}}"

  Scenario: A flaky scenario opens at the attempt that failed
    When I open "{{env.RESULTS}}/failed/report.html#scenario=5"
    Then I should see the "Failure" region
    When I click the "passed Attempt 2" link
    Then I should not see the "Failure" region
    And I should see the "passed" image in the "Steps" region

  Scenario: Text from features, pages, replies and logs stays text
    When I open "{{env.RESULTS}}/failed/report.html"
    Then I should see "error: logged </script><!--<script><button>Planted</button>"
    And I should not see the "Planted" button
    When I click the "A gift is wrapped </script><!--<script><button>Planted</button>" link
    And I click the "HTML" button
    Then I should see the "Shop <button>Planted</button>" heading
    And the "Timeline" region should contain "thrown </script><button>Planted</button>"
    And I should see '<button id="buy"'
    And I should not see the "Planted" button
    When I press "k"
    Then the "Timeline" region should contain "answered </script><!--<script><button>Planted</button>"
    And I should not see the "Planted" button

  Scenario: Sent alone, it has the screenshot and says what it lacks
    When I open "{{env.RESULTS}}/alone.html#scenario=2"
    Then the "The page at the failure" image should be loaded
    When I click the "Video" button
    Then I should see "This picture is not in the report itself"

  Scenario: A link to what is not there leads to the list
    When I open "{{env.RESULTS}}/failed/report.html#scenario=99&view=%zz&cause=x&step=-1"
    Then I should see the "The day ends" link
