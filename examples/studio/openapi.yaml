# Studio's API. Every object lists all of its fields and admits no others, so a renamed field cannot go unnoticed.
openapi: 3.1.0
info: { title: Studio, version: "1" }
servers: [{ url: /api }]
security: [{ session: [] }]

paths:
  /auth/login:
    post:
      operationId: signIn
      summary: Starts a session, and sets the session and csrf_token cookies
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [email, password]
              properties: { email: { type: string }, password: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/User" }
        default: { $ref: "#/components/responses/Error" }
  /auth/logout:
    post:
      operationId: signOut
      responses:
        "204": { description: The session has ended }
        default: { $ref: "#/components/responses/Error" }
  /auth/me:
    get:
      operationId: getUser
      responses:
        "200": { $ref: "#/components/responses/User" }
        default: { $ref: "#/components/responses/Error" }

  /projects:
    get:
      operationId: listProjects
      parameters:
        - { name: search, in: query, schema: { type: string } }
        - { name: include_archived, in: query, schema: { type: boolean } }
        - { name: sort, in: query, schema: { enum: [newest, oldest] } }
      responses:
        "200":
          description: The projects that match
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Project" } }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createProject
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [title]
              properties: { title: { $ref: "#/components/schemas/Title" } }
      responses:
        "201": { $ref: "#/components/responses/Project" }
        default: { $ref: "#/components/responses/Error" }
  /projects/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getProject
      responses:
        "200": { $ref: "#/components/responses/Project" }
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: updateProject
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                title: { $ref: "#/components/schemas/Title" }
                archived: { type: boolean }
      responses:
        "200": { $ref: "#/components/responses/Project" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: archiveProject
      summary: Archives it. updateProject brings it back
      responses:
        "200": { $ref: "#/components/responses/Project" }
        default: { $ref: "#/components/responses/Error" }

  /projects/{id}/pages:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: createPage
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Draft" } } }
      responses:
        "201": { $ref: "#/components/responses/Page" }
        default: { $ref: "#/components/responses/Error" }
  /projects/{id}/imports:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: importPages
      summary: Adds all of the pages or none, as `studio import` does. 409 if a title is taken or the project is archived
      requestBody:
        description: Up to 1 MiB
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [pages]
              properties:
                pages: { type: array, minItems: 1, maxItems: 50, items: { $ref: "#/components/schemas/Draft" } }
      responses:
        "201":
          description: The new pages, in order
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Page" } }
        default: { $ref: "#/components/responses/Error" }
  /pages/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getPage
      responses:
        "200": { $ref: "#/components/responses/Page" }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: savePage
      summary: 409 if someone has saved it since `revision`
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [title, blocks, revision]
              properties:
                title: { $ref: "#/components/schemas/Title" }
                blocks: { $ref: "#/components/schemas/Blocks" }
                revision: { type: integer }
      responses:
        "200": { $ref: "#/components/responses/Page" }
        default: { $ref: "#/components/responses/Error" }

  /projects/{id}/files:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: uploadFile
      requestBody: { $ref: "#/components/requestBodies/Upload" }
      responses:
        "201":
          description: The stored file
          content: { application/json: { schema: { $ref: "#/components/schemas/File" } } }
        default: { $ref: "#/components/responses/Error" }
  /files/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: downloadFile
      responses:
        "200": { description: "The content, as an attachment", content: { "*/*": {} } }
        default: { $ref: "#/components/responses/Error" }

  /projects/{id}/exports:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: startExport
      summary: 503 unless the build worker is running
      responses:
        "202": { $ref: "#/components/responses/Export" }
        default: { $ref: "#/components/responses/Error" }
  /exports/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getExport
      responses:
        "200": { $ref: "#/components/responses/Export" }
        default: { $ref: "#/components/responses/Error" }

  /projects/{id}/runs:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: listRuns
      responses:
        "200":
          description: The project's chat, oldest first
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Run" } }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: startRun
      summary: Sends the assistant a message. 503 if the assistant is off
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [input]
              properties: { input: { type: string, minLength: 1, maxLength: 4000 } }
      responses:
        "201": { $ref: "#/components/responses/Run" }
        default: { $ref: "#/components/responses/Error" }
  /ai/runs/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getRun
      responses:
        "200": { $ref: "#/components/responses/Run" }
        default: { $ref: "#/components/responses/Error" }
  /ai/runs/{id}/events:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: streamRun
      responses:
        "200": { description: "Each RunEvent, from the first to the final one", content: { text/event-stream: {} } }
        default: { $ref: "#/components/responses/Error" }
  /ai/runs/{id}/resume:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: resumeRun
      summary: Safe to repeat. Studio does it for every unfinished run when it starts
      responses:
        "204": { description: The run is under way or has ended }
        default: { $ref: "#/components/responses/Error" }
  /ai/runs/{id}/stop:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: stopRun
      responses:
        "204": { description: The run has stopped }
        default: { $ref: "#/components/responses/Error" }
  /ai/transcriptions:
    post:
      operationId: transcribe
      requestBody: { $ref: "#/components/requestBodies/Upload" }
      responses:
        "200":
          description: What the recording says
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [text]
                properties: { text: { type: string } }
        default: { $ref: "#/components/responses/Error" }

  /testing/e2e-readiness:
    get:
      operationId: getReadiness
      summary: Says which Studio this is. 404 outside test mode
      security: []
      responses:
        "200":
          description: What a test harness checks before it runs anything
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [test_mode, database_profile, seed_version, smoke_data_ready, build_worker_ready, active_e2e_projects]
                properties:
                  test_mode: { const: mock }
                  database_profile: { type: [string, "null"], description: The folder of the database that is really open }
                  seed_version: { type: [integer, "null"] }
                  smoke_data_ready: { type: boolean, description: The sample projects are exactly as seeded }
                  build_worker_ready: { type: boolean }
                  active_e2e_projects: { type: integer, description: "Projects whose title starts with E2E, less those archived" }
        default: { $ref: "#/components/responses/Error" }
  /openapi.yaml:
    get:
      operationId: getOpenApi
      security: []
      responses:
        "200": { description: This document, content: { application/yaml: {} } }

components:
  securitySchemes:
    session:
      type: apiKey
      in: cookie
      name: session
      description: A write also sends the csrf_token cookie's value in X-CSRF-Token.

  parameters:
    Id: { name: id, in: path, required: true, schema: { type: string } }

  requestBodies:
    Upload:
      description: Up to 10 MiB
      required: true
      content:
        multipart/form-data:
          schema:
            type: object
            additionalProperties: false
            required: [file]
            properties: { file: { contentMediaType: application/octet-stream } }

  responses:
    User:
      description: Who is signed in
      content: { application/json: { schema: { $ref: "#/components/schemas/User" } } }
    Project:
      description: The project as it now is
      content: { application/json: { schema: { $ref: "#/components/schemas/Project" } } }
    Page:
      description: The page as it now is
      content: { application/json: { schema: { $ref: "#/components/schemas/Page" } } }
    Export:
      description: The export as it now is
      content: { application/json: { schema: { $ref: "#/components/schemas/Export" } } }
    Run:
      description: The run as it now is
      content: { application/json: { schema: { $ref: "#/components/schemas/Run" } } }
    Error:
      description: A refusal or a failure
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

  schemas:
    Title: { type: string, minLength: 1, maxLength: 80 }
    User:
      type: object
      additionalProperties: false
      required: [email, name]
      properties: { email: { type: string }, name: { type: string } }
    Project:
      type: object
      additionalProperties: false
      required: [id, title, archived, pages, files]
      properties:
        id: { type: string }
        title: { $ref: "#/components/schemas/Title" }
        archived: { type: boolean }
        pages: { type: array, items: { $ref: "#/components/schemas/Page" } }
        files: { type: array, items: { $ref: "#/components/schemas/File" } }
    Page:
      type: object
      additionalProperties: false
      required: [id, project_id, title, blocks, revision, saved_by]
      properties:
        id: { type: string }
        project_id: { type: string }
        title: { $ref: "#/components/schemas/Title" }
        blocks: { $ref: "#/components/schemas/Blocks" }
        revision: { type: integer, description: How often it has been saved }
        saved_by: { type: [string, "null"] }
    Draft:
      type: object
      additionalProperties: false
      required: [title]
      properties:
        title: { $ref: "#/components/schemas/Title" }
        blocks: { $ref: "#/components/schemas/Blocks" }
    Blocks:
      type: array
      maxItems: 200
      items:
        type: object
        additionalProperties: false
        required: [type, text]
        properties:
          type: { enum: [heading, text, quote, image] }
          text: { type: string, description: "For an image, its description" }
          style: { enum: [plain, bold, highlighted], default: plain }
          file_id: { type: string, description: "For an image, one of the project's pictures" }
    File:
      type: object
      additionalProperties: false
      required: [id, name, media_type]
      properties: { id: { type: string }, name: { type: string }, media_type: { type: string } }
    Export:
      description: It is queued until it has a file or an error
      type: object
      additionalProperties: false
      required: [id, project_id, file_id, error]
      properties:
        id: { type: string }
        project_id: { type: string }
        file_id: { type: [string, "null"] }
        error: { type: [string, "null"] }
    Run:
      type: object
      additionalProperties: false
      required: [id, project_id, input, events]
      properties:
        id: { type: string }
        project_id: { type: string }
        input: { type: string }
        events: { type: array, items: { $ref: "#/components/schemas/RunEvent" } }
    RunEvent:
      description: "The last event of a run is `completed`, `stopped` or `failed`"
      type: object
      required: [type]
      unevaluatedProperties: false
      oneOf:
        - properties: { type: { enum: [running, waiting_external, completed, stopped] } }
        - properties: { type: { const: failed }, reason: { type: string } }
          required: [reason]
        - properties: { type: { const: text }, text: { type: string } }
          required: [text]
        - properties: { type: { const: tool_call }, call_id: { type: string }, tool: { type: string }, arguments: { type: string } }
          required: [call_id, tool, arguments]
        - properties: { type: { const: tool_result }, call_id: { type: string }, result: { type: object } }
          required: [call_id, result]
    Error:
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code:
          enum:
            [malformed, signed_out, wrong_credentials, csrf, not_found, method_not_allowed,
             conflict, too_large, invalid, unavailable, internal]
        message: { type: string, description: A sentence to show to the user }
