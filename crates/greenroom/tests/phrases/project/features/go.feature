Feature: Going places
  Background:
    Given I open "/home.html"

  Scenario: History is walked both ways
    When I click the "Shop" link
    And I go back
    Then the title should be "Home"
    When I go forward
    Then the title should be "Shop"

  Scenario: A page has the status that is expected
    When I open "/shop.html" expecting 200
    And I open "/nowhere.html" expecting 404

  Scenario: A page has another status
    When I open "/nowhere.html" expecting 200
    # fails: GET /nowhere.html answered 404, not 200

  Scenario: There is nowhere to go forward to
    When I go forward
    # fails: there is no page to go forward to

  Scenario: A server hangs up
    When I open "/hang-up"
    # fails: cannot open …/hang-up…

  Scenario: A reload drops what the page had, without asking
    When I click the "Scrawl" button
    And I click the "Edit" button
    And I reload the page
    Then I should not see "Scribble"

  Scenario: A reload gets no answer in time
    When I open "/home.html?delay=3000"
    And I reload the page within 1s
    # fails: …/home.html?delay=3000 has not answered after 1s

  Scenario: Tabs are switched and closed
    When I click the "Shop in a tab" link
    And I switch to the new tab
    Then the title should be "Shop"
    When I switch to the first tab
    Then the title should be "Home"
    When I close the tab
    Then the title should be "Shop"
    And a tab should have opened at "/shop.html"

  Scenario: No tab opens
    When I switch to the new tab within 200ms
    # fails: no new tab opened within 200ms

  Scenario: Nothing is absent once the only tab is closed
    When I close the tab
    # fails later: no page is open
    Then I should not see "Home" within 200ms

  Scenario: A pop-up that closed itself is known
    When I click the "Authorise" button
    Then a tab should have opened at "/closing.html"

  Scenario: A tab opens elsewhere
    When I click the "Shop in a tab" link
    And I switch to the new tab
    Then a tab should have opened at "/cart" within 200ms
    # fails: no tab has opened at "…/cart" after 200ms
    # note: tabs opened at "…/shop.html"

  Scenario: An endless loop costs only its scenario
    When I click the "Spin" button within 3s
    Then I should not see "Spun" within 200ms
    # fails later: the page is not responding after …
    # note: endless loop

  Scenario: The URL is checked and remembered
    When I click the "Shop" link
    Then the URL should be "/shop.html?order=42&for=Ann%20Lee#top"
    And the URL should not be "/shop.html"
    And the URL should contain "order=42"
    And the URL should not contain "home"
    And the URL should match /^\/shop/
    And the URL should not match /home/
    When I remember /\d+/ from the URL as "order"
    And I remember /for=([^#]+)/ from the URL as "customer"
    And I remember the URL as "shop"
    Then the value "{{order}} {{customer}}" should be "42 Ann Lee"
    When I go back
    And I open "{{shop}}"
    Then the title should not be "Home"

  Scenario: The URL is another
    Then the URL should be "/home" within 200ms
    # fails: the URL is not "…/home" after 200ms
    # note: it is "…/home.html"

  Scenario: The URL lacks a part
    Then the URL should contain "shop.html" within 200ms
    # fails: the URL does not contain "shop.html" after 200ms

  Scenario: The URL matches what it should not
    Then the URL should not match /home/ within 1s
    # fails: the URL still matches /home/ after 1s

  Scenario: The port is no part to remember
    When I remember /\d+/ from the URL as "order" within 1s
    # fails: the URL does not match /\d+/ after 1s

  Scenario: The title is another
    Then the title should be "Hom" within 200ms
    # fails: the title is not "Hom" after 200ms
    # note: it is "Home"
