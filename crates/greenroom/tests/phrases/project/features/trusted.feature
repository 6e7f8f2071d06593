Feature: Trusted input
  The page throws at any event that a script has made.

  Background:
    Given I open "/trusted.html"

  Scenario: Text is filled and composed by the browser
    When I fill the "Message" field with "Hi "
    And I compose "你好 😀" into the "Message" field
    And I type "!"
    Then the "Message" field should have the value "Hi 你好 😀!"
    And the title should be "Composed"

  Scenario: Files are chosen by the browser, in place of the last ones unless they are the same
    When I upload "files/report.csv" to the "Photos" field
    And I upload "files/report.csv" to the "Photos" field
    And I upload "files/素材 中文 @#$%.txt" to the "Photos" field
    And I upload "files/report.csv" to the "Browse" button
    Then the status should have the value "report.csv:21 素材 中文 @#$%.txt:11 report.csv:21"

  Scenario: Files are dropped by the browser
    When I upload "files/report.csv" to the "Zone" region
    Then the status should have the value "report.csv:21"

  Scenario: The browser carries drags into a shadow root and a frame
    When I drag the "Card" text to the "Shadowed" text
    And I drag the "Card" text to the "Framed" text in the "Tray" frame
    Then the status should have the value "took card ended true took card ended true"

  Scenario: A drag that is not welcome ends with no drop and no click
    When I drag the "Card" text to the "Closed" region
    And I drag the "Knob" text to the "Closed" region
    And I click the "Card" text
    Then the status should have the value "ended false turned to Closed clicked"

  Scenario: The browser carries a drag in a tab that another has covered
    When I click the "Twin" link
    And I switch to the new tab
    And I drag the "Card" text to the "Shadowed" text
    Then the status should have the value "took card ended true"
    When I switch to the first tab
    And I drag the "Card" text to the "Shadowed" text
    Then the status should have the value "took card ended true"
