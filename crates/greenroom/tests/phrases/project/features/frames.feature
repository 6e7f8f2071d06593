Feature: Frames
  Background:
    Given I open "/frames.html"

  Scenario: A lazy frame of another site is used
    Then the "Preview" frame should contain "Draft"
    And I should see "Buy toner" in the "Preview" frame
    When I click the "Headline" field in the "Preview" frame
    And I type "News"
    Then the "Headline" field in the "Preview" frame should have the value "News"
    When I click the "Publish" button in the frame containing "Headline"
    Then I should see "Published"
    And I should not see "Draft" in the "Preview" frame

  Scenario: A frame's text is part of what is around it
    Then the "Inbox" region should contain "Dear customer"
    And the "Outbox" region should not contain "Dear customer"
    And I should see the heading in the region containing "Dear customer"
    And the "Mail" frame should have these rows:
      | Item  |
      | Toner |
    When I remember the text of the "Mail" frame as "letter"
    Then the value "{{letter}}" should be "Dear customer Item Toner"

  Scenario: A text is not absent from its lazy frame
    Then I should not see "Draft" in the "Preview" frame within 2s
    # fails: the "Preview" frame still contains "Draft" after 2s…

  Scenario: A text is not absent from what is around its frame
    Then I should not see "Dear customer" in the "Inbox" region within 1s
    # fails: the "Inbox" region still contains "Dear customer" after 1s

  Scenario: A frame with a text is not absent
    Then I should not see the frame containing "Dear customer" within 1s
    # fails: the frame containing "Dear customer" is not gone after 1s

  Scenario: Nothing is absent from a blank frame
    Then the "Void" frame should not contain "Error" within 1s
    # fails: …: the page is blank

  Scenario: What an unseen frame holds is not seen
    Then I should not see "Ghost words"
    And I should not see "Veiled words"

  Scenario: Nothing is seen in a transparent frame
    Then I should see "Ghost words" in the "Faded" frame within 200ms
    # fails: no "Faded" frame after 200ms
    # note: it exists but is hidden
