openapi: 3.1.0
info: { title: Shop, version: '1' }
servers: [{ url: /api }]
paths:
  /orders/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    post:
      operationId: placeOrder
      responses:
        default: { description: Any, content: { application/json: { schema: { type: object } } } }
    delete:
      operationId: cancelOrder
      responses:
        '204': { description: Cancelled }
