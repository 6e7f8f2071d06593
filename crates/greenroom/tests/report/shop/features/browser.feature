Feature: In the browser
  Background:
    Given I open "/"

  Scenario: The shop opens
    Then I should see the "Lanterns" heading

  @money
  Scenario: A lantern is bought
    When I click the "Buy" button
    And I wait for the page to settle
    Then I should see the "Thank you" heading within 300ms
    And I should see "Your receipt"

  Scenario: A gift is wrapped </script><!--<script><button>Planted</button>
    When I click the "Wrap" button
