Feature: Home page

  # A page error or a 5xx reply fails a scenario too. `greenroom steps` lists every phrase.
  Scenario: The app starts and shows a page
    When I open "/" expecting 200
    # Any text will do. Name something of your own: I should see the "Sign in" button
    Then I should see the first /\S/ text
