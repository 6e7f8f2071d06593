Feature: Changing projects
  Each scenario has a project of its own, so they can run in any order and all at once.

  Scenario: A new project can be found again
    Given I open "/projects"
    When I create a project called "{{unique.project}}"
    Then I should see the "{{unique.project}}" heading
    When I open "/projects"
    Then I should see the "{{unique.project}}" link

  Scenario: A project keeps its new name
    Given a project of my own
    And I open the project
    When I rename the project to "{{unique.renamed}}"
    And I reload the page
    Then I should see the "{{unique.renamed}}" heading

  Scenario: An archived project leaves the list
    Given a project of my own
    And I open the project
    When I click the "Archive" button
    Then I should see the "Restore" button
    When I open "/projects"
    Then I should not see the "{{unique.project}}" link
    When I check the "Show archived" checkbox
    Then the listitem containing "{{unique.project}}" should contain "Archived"

  Scenario: A blank name is refused, and the old one stays
    Given a project of my own
    And I open the project
    When I rename the project to "   "
    Then the alert in the "Rename project" dialog should contain "A title needs 1 to 80 characters."
    And GET "/api/projects/{{project}}" should eventually match:
      """
      { "title": "{{unique.project}}" }
      """

  Scenario: A file keeps its name and its bytes
    Given a project of my own
    And I open the project
    When I upload "fixtures/素材 中文 @#$%.txt" to the "Upload" field
    Then I should see the "素材 中文 @#$%.txt" link in the "Files" list
    When I reload the page
    And I click the "素材 中文 @#$%.txt" link
    Then the downloaded file "素材 中文 @#$%.txt" should be the file "fixtures/素材 中文 @#$%.txt"
