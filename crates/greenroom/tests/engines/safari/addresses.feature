Feature: Addresses
  Background:
    Given I open "/"

  Scenario: The steps and the servers see the real addresses
    When I click the "Share http://localhost:{{site.port}}/linked" link
    Then the URL should be "/linked"
    When I type "http://localhost:{{site.port}}" into the "Address" field
    And I click the "Echo" button
    Then I should see "Mine: true"
    When I click the "Sign in" button
    Then the URL should be "http://localhost:{{site.port}}/back"
    When I click the "Ask the API" button
    Then I should see "localhost:{{site.ports.api}} has the cookie back=http%3A%2F%2Flocalhost%3A{{site.port}}; id=ann"
    And the cookie "back" should be set to "http%3A%2F%2Flocalhost%3A{{site.port}}"
    And the page should have sent GET "http://localhost:{{site.ports.api}}/who"

  Scenario: Another host is reached, and gets no cookie of this machine's
    When I open "http://127.0.0.1:{{site.port}}/sign-in?back=http://localhost:{{site.port}}/back"
    And I click the "Ask the stranger" button
    Then I should see "127.0.0.2:{{site.ports.api}} has the cookie none"
    When I reload the page
    And I click the "Be sent away" button
    Then I should see "127.0.0.2:{{site.ports.api}} has the cookie none"

  Scenario: What has no address in it is left as it is
    When I click the "Stream" button
    And I click the "Measure" button
    And I click the "Stay" button
    And I click the "Stranger's picture" button
    Then I should see "Step 1"
    And I should see "Sent 0"
    And I should see "Head 6"
    And I should see "No picture"
    When I click the "Post" button
    Then the URL should be "http://localhost:{{site.ports.api}}/posted"

  Scenario: A picture loads around the aliases
    When I click the "Picture" button
    Then I should see "No picture"

  Scenario: A tab that no step looks at leaves the aliases
    When I click the "Pop up" button
    Then I should see "Opened"

  Scenario: The page tours another host
    When I click the "Tour" button
    Then the URL should be "/bounced"

  Scenario: An address is on the page
    Then I should not see "localhost:{{site.port}}" within 200ms

  Scenario: A server error at an assembled address
    When I click the "Break" button

  Scenario: A worker's calls go by the aliases, or nowhere
    When I click the "Work" button
    Then I should see "Reached strictly from a file"
    And I should see "Reached strictly from a blob"
    And the page should have sent GET "http://127.0.0.2:{{site.ports.api}}/who"
    When I click the "Smuggle" button
    Then I should see "Refused"

  Scenario: A worker meets a server error at an assembled address
    When I click the "Delegate" button
    Then I should see "Done"

  Scenario: A frame loads around the aliases
    When I click the "Embed" button
    Then I should see "Framed"

  Scenario: The page leaves the aliases
    When I click the "Stray" button

  Scenario: The page leaves the aliases for a moment
    When I click the "Bounce" button
    Then the URL should be "/bounced"

  Scenario: A page of another host is opened
    When I open "http://127.0.0.2:{{site.ports.api}}/"
