Feature: Making a poster
  The agent looks at the photo with a vision model, then has an image model draw in the background.

  Background:
    Given a project of my own

  Scenario: A poster is made from a photo, and stored with the project
    Given it has the picture "sunrise.png"
    And I open the project
    When I ask the assistant "Make a poster from this photo"
    Then I should see the outcome of the "poster" dialogue
    When I reload the page
    Then the first "visual-tool-card" element should contain "The sun rises over green hills."
    And the "Generated picture" image should be loaded
    And I should see the "generated.png" link in the "Files" list

  Scenario: With no photo, the assistant asks for one
    Given I open the project
    When I ask the assistant "Make a poster from this photo"
    Then the "poster" dialogue should have finished
    And the chat should show "Upload a photo first."
    And I should not see the "Generated picture" image
