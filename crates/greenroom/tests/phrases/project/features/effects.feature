Feature: Dialogs and downloads
  Background:
    Given I open "/home.html"

  Scenario: Dialogs get their answers
    When I dismiss the next dialog
    And I click the "Delete" button
    And I accept the next dialog
    And I click the "Delete" button
    And I accept the next dialog with "新しい"
    And I click the "Rename" button
    Then I should see "KeptDeletedCalled 新しい"
    And a dialog should have said "Delete it?"
    And a dialog should not have said "Disk"

  Scenario: Nobody expects an alert
    When I click the "Warn" button
    # fails: the page opened an unexpected alert: "Disk full"

  Scenario: No dialog comes to be accepted
    When I accept the next dialog
    # fails later: a step answered "the next dialog", but none came after it

  Scenario: No dialog comes to be dismissed
    When I dismiss the next dialog
    # fails later: a step answered "the next dialog", but none came after it

  Scenario: A dialog says something else
    When I accept the next dialog
    And I click the "Warn" button
    Then a dialog should have said "Saved" within 200ms
    # fails: no dialog has said "Saved" after 200ms
    # note: dialogs said "Disk full"

  Scenario: An attachment that opens in a new tab is downloaded
    When I click the "Report" link
    Then the file "报告.csv" should be downloaded
    And the downloaded file "*.csv" should contain "Printer,3"
    And the downloaded file "报告.csv" should be the file "files/report.csv"

  Scenario: Nothing is downloaded
    Then the file "报告.csv" should be downloaded within 200ms
    # fails: the file "报告.csv" is not downloaded after 200ms
    # note: nothing was downloaded

  Scenario: A download lacks a text
    When I click the "Report" link
    Then the downloaded file "报告.csv" should contain "Scanner"
    # fails: the download "报告.csv" (21 bytes) does not contain "Scanner"
    # note: Printer,3

  Scenario: A download is another file
    When I click the "Report" link
    Then the downloaded file "报告.csv" should be the file "package.json"
    # fails: the download "报告.csv" (21 bytes) differs from package.json
