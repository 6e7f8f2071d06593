openapi: 3.1.0
info: { title: App, version: "1" }
paths:
  /login:
    post:
      responses:
        "204": { description: Signed in }
