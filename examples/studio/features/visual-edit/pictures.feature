Feature: Pictures on a page

  Scenario: A picture is added, then swapped for another
    Given a project of my own
    And it has the picture "moonrise.png"
    And it has a page that reads "Music", "Food" and "Lanterns"
    And I open the page
    When I upload "fixtures/sunrise.png" to the "Add image" field
    And I fill the "Description" field with "The fair"
    And I save and reload the page
    Then the "The fair" image in the "Preview" frame should be loaded
    And the "The fair" image in the "Preview" frame should not have the attribute "src" set to "/api/files/{{picture}}"
    When I select "moonrise.png" from the "Picture" field
    And I save and reload the page
    Then the "The fair" image in the "Preview" frame should have the attribute "src" set to "/api/files/{{picture}}"
    And the "The fair" image in the "Preview" frame should be loaded
