Feature: Exporting a project
  The build worker, a process of its own, turns a project into one HTML file.

  Scenario: The download holds the project's pages, and stays among its files
    Given a project of my own
    And it has a page that reads "Music", "Fish & chips" and "灯笼"
    And I open the project
    When I click the "Export" button
    Then the downloaded file "{{unique.project}}.html" should contain "<h1>Programme</h1>" within 30 seconds
    And the downloaded file "{{unique.project}}.html" should contain "Fish &amp; chips"
    And the downloaded file "{{unique.project}}.html" should contain "灯笼"
    When I reload the page
    Then I should see the "{{unique.project}}.html" link in the "Files" list
