Feature: A stubbed back end
  Every stub is checked against openapi.yaml, so none can drift from the real API.

  Scenario: the API knows me as <name>
    * the API answers GET "/api/auth/me" with 200:
      """
      { "email": "someone@example.com", "name": "<name>" }
      """

  Scenario: the API lists the project <title>
    * the API answers GET "/api/projects" with 200:
      """
      [{ "id": "stubbed", "title": "<title>", "archived": false, "pages": [], "files": [] }]
      """
