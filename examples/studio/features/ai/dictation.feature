Feature: Voice input

  # The tag gives the scenario a Chromium whose microphone plays a sound.
  @microphone
  Scenario: Dictated words become a block
    Given a project of my own
    And it has a page that reads "Music", "Food" and "Lanterns"
    And I open the page
    When I click the "Dictate" button
    And I click the "Stop recording" button
    Then the "Content" field in the "Block 4" group should have the value "Stalls open at ten."
    When I save and reload the page
    Then the preview should read:
      | Music               |
      | Food                |
      | Lanterns            |
      | Stalls open at ten. |
