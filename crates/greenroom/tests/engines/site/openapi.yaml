openapi: 3.1.0
info: { title: Site, version: '1' }
servers: [{ url: /api }]
paths:
  /notes:
    get: &count
      responses:
        '200':
          description: A count
          content:
            application/json:
              schema: { type: object, required: [count], properties: { count: { type: integer } } }
    post: *count
  /drifted:
    get: *count
