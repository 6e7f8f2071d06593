Feature: Projects
  Each scenario here defines a step, whose phrase is the scenario's name.
  Data is made through the API, and its cleanup is registered as soon as it exists.

  Scenario: a project of my own
    * I call the "createProject" operation
      """
      { "title": "{{unique.project}}" }
      """
    * I remember "$.id" from the response as "project"
    * afterwards I send DELETE "/api/projects/{{project}}"

  Scenario: it has the picture <name>
    * I send POST "/api/projects/{{project}}/files"
      | file | @fixtures/<name> |
    * I remember "$.id" from the response as "picture"

  Scenario: it has a page that reads <first>, <second> and <third>
    * I send POST "/api/projects/{{project}}/pages"
      """
      {
        "title": "Programme",
        "blocks": [
          { "type": "text", "text": "<first>" },
          { "type": "text", "text": "<second>" },
          { "type": "text", "text": "<third>" }
        ]
      }
      """
    * I remember "$.id" from the response as "page"

  Scenario: I open the project
    * I open "/projects/{{project}}"

  Scenario: I create a project called <title>
    * I click the "New project" button
    * I fill the "Title" field in the "New project" dialog with "<title>"
    * I click the "Create" button
    * I remember "$.id" from the response to POST "/api/projects" as "project"
    * afterwards I send DELETE "/api/projects/{{project}}"

  Scenario: I rename the project to <title>
    * I click the "Rename" button
    * I fill the "Title" field in the "Rename project" dialog with "<title>"
    * I click the "Save" button
