Feature: Browsing
  Background:
    Given I open "/"

  Scenario Outline: Nothing is left from the <other> scenario
    When I click the "Recall" button
    And I click the "Greet" button
    Then I should see "0 things are kept"
    And I should see "Hello, nobody"
    When I click the "Sign in" button
    And I click the "Keep" button
    Then I should see "4 things are kept"

    Examples:
      | other  |
      | second |
      | first  |

  @actors
  Scenario: Each actor has a browser, with cookies of any path
    When I act as "ann"
    And I open "/"
    And I click the "Greet" button
    Then I should see "Hello, Ann"

  Scenario: Input is trusted, and keeps its focus while frames are looked at
    When I click the "Tell" button
    And I click the "Embed" button
    And I fill the "User" field with "An"
    Then I should see "Framed"
    And I should not see "Nothing"
    When I press "n"
    Then the "User" field should have the value "Ann"
    And I should see "Trusted: true"
    And I should see "Agent: "

  Scenario: Streams and sockets work, over HTTPS too
    When I click the "Listen" button
    Then I should see "an event"
    And I should see "a message"
    When I open "https://127.0.0.1:{{site.ports.tls}}/"
    And I click the "Listen" button
    And I click the "Count" button
    Then I should see "an event"
    And I should see "a message"
    And the page should have sent GET "/api/notes"

  Scenario: Files go up
    When I upload "笔记 1.txt" to the "File" field
    Then I should see "笔记 1.txt holds a note, by a person"
    When I upload "pages/strict.html" to the "Choose" button
    Then I should see "strict.html holds <!doctype"

  @downloads
  Scenario: Files come down
    When I click the "Report" link
    Then the downloaded file "报告.csv" should contain "a,b"
    When I click the "Made" link
    Then the downloaded file "made.txt" should contain "made"

  Scenario: A server error is swallowed
    When I click the "Break" button

  Scenario: A reply breaks the contract
    When I click the "Drift" button

  Scenario: An exception just before leaving
    When I click the "Leave" button
    Then the URL should be "/?left"

  Scenario: A worker rejects
    When I click the "Work" button
    Then I should see "It worked"

  Scenario: An exception under a strict policy
    When I open "/strict"
    Then I should see "The policy holds"

  Scenario: One password is shown
    When I fill the "Password" field with "hunter-1111"
    Then I should see "Nothing" within 100ms

  Scenario: Other password is shown
    When I fill the "Password" field with "hunter-2222"
    Then I should see "Nothing" within 100ms

  Scenario: Frames that the page makes throw at their start
    When I open "/frames"
    And I click the "Embed" button

  Scenario: A frame that is sent to a blob throws
    Given I expect a page error containing "parsed"
    When I open "/frames"
    And I click the "Stray" button

  Scenario: Frames that the page makes are as it made them
    Given I expect a page error containing "parsed"
    When I open "/frames"
    And I click the "Behave" button
    Then I should see "Kept: true. Loads: 2."
    And I should see the "Mode CSS1Compat, 1 script, 你好" text in the "Blob" frame
