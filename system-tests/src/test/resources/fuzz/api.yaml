name: mock api
agent: {command: [sh, -c, "true"]}
state: {orders: {A-1: {id: A-1, status: open}}, me: {name: Ann}}
tools:
  - name: refund
    parameters: {type: object, properties: {id: {type: string, pattern: "^A"}}, required: [id]}
    result: {done: true}
sandbox:
  repo: app
  services: [{run: npm start, ready: "true"}]
  verify: ["true"]
  api:
    port: 4000
    routes:
      POST /api/orders/{id}/refund: {tool: refund, status: 202, publish: {mail: args}}
      GET /me: {fails: {when: "true", error: No., status: 401}, returns: state.me}
    graphql:
      schema: "type Query { orders(limit: Int): [Order!]! } type Mutation { pay(id: ID!): Order } type Order { id: ID! }"
      resolvers: {pay: {result: {id: 1}}, Order.id: {returns: args.parent.id}}
    queues:
      mail:
      paid: {visibility: 2s, consumer: {after: 200ms, patch: "{'paid': true}"}}
cases: [{name: refund, goal: Add a button.}]
