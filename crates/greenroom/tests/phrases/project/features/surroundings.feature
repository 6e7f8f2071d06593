Feature: Surroundings
  Scenario: The window is resized
    Given I open "/device.html"
    And the viewport is 390 by 844
    Then I should see "Window 390x844"

  Scenario: A window has no width
    Given the viewport is 0 by 844
    # fails: a window cannot be 0 by 844: each side is from 1 to 10000

  @cdp
  Scenario: The colour scheme, the locale and the time zone are set
    Given the colour scheme is dark
    And the locale is "de-DE"
    And the time zone is "Asia/Shanghai"
    When I open "/device.html"
    Then I should see "Scheme dark Language de-DE 1.234,5 Zone Asia/Shanghai"

  @cdp
  Scenario: A light page is not dark
    Given the color scheme is light
    # fails later: the text "Scheme dark" is not seen after 200ms
    When I open "/device.html"
    Then I should see "Scheme dark" within 200ms

  @cdp
  Scenario: There is no such locale
    Given the locale is "German"
    # fails: `German` is not a locale such as en-GB or zh-CN

  @cdp
  Scenario: There is no such time zone
    Given the time zone is "Mars/Olympus"
    # fails: `Mars/Olympus` is not a time zone such as Europe/Paris or UTC

  Scenario: The clock is set and advanced
    Given the time is "2030-01-31T09:00:00Z"
    When I open "/device.html"
    Then I should see "Day 2030-01-31"
    When I click the "Begin" button
    And 30 minutes pass
    Then I should see "Session over"
    When 30 days pass
    And I reload the page
    Then I should see "Day 2030-03-02"

  Scenario: Too little time passes
    When I open "/device.html"
    And I click the "Begin" button
    And 29 minutes pass
    # fails later: the text "Session over" is not seen after 200ms
    Then I should see "Session over" within 200ms

  @cdp
  Scenario: The clipboard is pasted and read
    Given I open "/device.html"
    When I copy "你好" to the clipboard
    And I click the "Notes" field
    And I press "ControlOrMeta+V"
    Then the "Notes" field should have the value "你好"
    When I click the "Copy" button
    Then the clipboard should hold "invite-42"

  @cdp
  Scenario: The clipboard holds something else
    Given I open "/device.html"
    When I copy "old" to the clipboard
    # fails later: the text on the clipboard is still "old" after 1s
    Then the clipboard should not hold "old" within 1s

  @cdp
  Scenario: The clipboard holds more
    Given I open "/device.html"
    When I click the "Copy" button
    Then the clipboard should hold "invite" within 1s
    # fails: the text on the clipboard is not "invite" after 1s
    # note: it is "invite-42"

  Scenario: Cookies and storage are set and read
    Given localStorage has "theme" set to "sepia"
    And sessionStorage has "step" set to "2"
    And I set the cookie "plan" to "team"
    When I open "/device.html"
    Then I should see "Cookies [plan=team] Stored sepia 2"
    And the cookie "consent" should not be set
    When I click the "Accept" button
    Then the cookie "consent" should be set to "yes"
    When I remember the stored "draft" as "draft"
    Then the value "{{draft}}" should be "Dear Bob"

  Scenario: A cookie is removed
    Given I set the cookie "plan" to "team"
    And I open "/device.html"
    When I set the cookie "plan" to ""
    # fails later: the cookie "plan" is not set
    Then the cookie "plan" should be set

  Scenario: A cookie has another value
    Given I open "/device.html"
    When I click the "Accept" button
    Then the cookie "consent" should be set to "no"
    # fails: the cookie "consent" is "yes", not "no"

  Scenario: Storage is set too late
    Given I open "/device.html"
    And localStorage has "theme" set to "sepia"
    # fails: storage can be set only before the first step in the browser

  Scenario: Nothing is stored
    Given I open "/device.html"
    When I remember the stored "draft" as "draft"
    # fails: the browser has stored nothing under "draft"

  @microphone
  Scenario: The microphone is heard
    Given I open "/device.html"
    When I click the "Record" button
    Then I should see "Heard a sound"

  Scenario: There is no microphone without its tag
    Given I open "/device.html"
    When I click the "Record" button
    Then I should see "No microphone"
