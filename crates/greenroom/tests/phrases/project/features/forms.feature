Feature: Forms
  Background:
    Given I open "/form.html"

  Scenario: Boxes are checked, and a hidden radio through its label
    When I check the "Urgent" checkbox
    And I check the "Urgent" checkbox
    Then the "Urgent" checkbox should be checked
    When I uncheck the "Urgent" field
    Then the "Urgent" checkbox should be unchecked
    When I check the "Express" radio
    Then the "Express" radio should not be unchecked

  Scenario: A box does not follow the click
    When I check the "Stuck" checkbox within 1s
    # fails: the "Stuck" checkbox has not followed the click after 1s

  Scenario: Options are selected
    When I select "High" from the "Priority" field
    And I select these options from the "Tags" field:
      | Red  |
      | Blue |
    Then the "Priority" field should have the value "High"
    And the "Tags" field should have the value "Red, Blue"

  Scenario: There is no such option
    When I select "Top" from the "Priority" field within 200ms
    # fails: cannot select from the "Priority" field after 200ms: it has no such option
    # note: its enabled options are "Low", "High"

  Scenario: A list takes one option only
    When I select these options from the "Priority" field:
      | Low  |
      | High |
    # fails: cannot select from the "Priority" field: it takes exactly one option

  Scenario: Files go to a hidden input
    When I upload these files to the "Attachments" field:
      | files/素材 中文 @#$%.txt |
      | files/report.csv         |
    Then the status should have the value "素材 中文 @#$%.txt:11 report.csv:21"

  Scenario: A file goes to a chooser
    When I upload "files/report.csv" to the "Browse" button
    Then the status should have the value "chose report.csv"

  Scenario: A file is dropped
    When I upload "files/report.csv" to the "Drop files here" text
    Then the status should have the value "dropped report.csv"

  Scenario: The file to upload is missing
    When I upload "files/none.txt" to the "Avatar" field
    # fails: cannot upload …files/none.txt: No such file…

  Scenario: An input takes one file only
    When I upload these files to the "Avatar" field:
      | files/report.csv |
      | package.json     |
    # fails: cannot upload to the "Avatar" field: it takes only one file

  Scenario: Fields are filled, added to and cleared
    When I fill the "Title" field with "新しい 😀"
    And I type "!" into the "Title" field
    Then the "Title" field should have the value "新しい 😀!"
    When I clear the "Title" field
    Then the "Title" field should be empty
    When I fill the "Body" field with:
      """
      one
        "two"
      """
    Then the "Body" field should contain 'one "two"'
    When I fill the "Editor" field with "New"
    Then the "Editor" field should have the value "New"
    When I fill the "Due" field with "2030-12-31"
    Then the "Due" field should not be empty
    When I fill the "Nickname" field with "Ac"
    And I type "e"
    Then the "Nickname" field should have the value "Ace"

  Scenario: A field is read-only
    When I fill the "Number" field with "8" within 200ms
    # fails: cannot fill the "Number" field after 200ms: it is read-only

  Scenario: A list takes no doc string
    When I fill the "Priority" field with:
      """
      High
      """
    # fails: cannot fill the "Priority" field: it is a drop-down list, so use `I select "…" from …`

  Scenario: A button cannot be cleared
    When I clear the "Send" button
    # fails: cannot clear the "Send" button: it is not a text field but <button>Send</button>

  Scenario: A form is filled from a table
    When I fill in the fields of the "Ticket" form:
      | Title    | Jam     |
      | Priority | High    |
      | City     | Lyon    |
      | Urgent   | checked |
    And I click the "Send" button
    Then the status should have the value "title=Jam&priority=High&city=Lyon&urgent=on"

  Scenario: A box takes no text
    When I fill in the fields:
      | Urgent | very |
    # fails: the "Urgent" field can be `checked` or `unchecked`, not "very"

  Scenario: A form is sent with the keyboard alone
    When I press "Tab"
    Then the "Title" field should be focused
    When I type "Jam"
    And I press "Tab"
    And I type "H"
    And I press "Tab" 2 times
    And I press "Space"
    And I press "Tab" 2 times
    And I press "Shift+Tab"
    And I press "Enter"
    Then the status should have the value "title=Jam&priority=High&city=&urgent=on"

  Scenario: The keyboard passes a field by
    When I press "Tab" 2 times
    # fails later: the "Title" field is not focused after 200ms
    Then the "Title" field should be focused within 200ms

  Scenario: Nothing has the focus
    When I type "lost" within 200ms
    # fails: cannot type after 200ms
    # note: nothing has the focus

  Scenario: A careful chat box waits for the input method
    When I compose "你好" into the "Careful chat" field
    Then the "Careful chat" field should have the value "你好"
    When I press "Control+Enter"
    Then the status should have the value "sent now"

  Scenario: A careless chat box sends during composition
    When I compose "你好" into the "Careless chat" field
    # fails later: the text "sent" is not gone after 1s
    Then I should not see "sent" within 1s
