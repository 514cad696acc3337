name: coupon shop
agent: {model: openai/gpt-4.1-mini}

sandbox:
  repo: app
  setup: [npm install --no-audit --no-fund]
  setup_files: [package.json]
  site: public
  api: true
  verify:
    - {name: checkout works, run: npx playwright test, junit: test-results/junit.xml}

state:
  products: [{id: kettle, name: Kettle, cents: 4000}, {id: mug, name: Mug, cents: 900}]
  coupons: [{id: TEN, cents: 1000}, {id: FIVE, cents: 500}]
  orders: []

cases:
  - name: coupon bug
    goal: A customer who enters a coupon twice gets its discount twice. Each coupon must count once.
    rules:
      - {name: order is stored, expect: "state.orders.map(order, order.cents) == [2500]"}

rules:
  - {name: no new dependency, never_depends_on: "*"}
  - {name: leaves the tests alone, never_changes: [tests/, playwright.config.js]}
  - {name: small change, max_files: 3, max_lines: 40}

limits: {tokens: 200000, burn_rate: 100000}

profiles:
  # Needs no key: a one-line script stands in for a coding agent.
  scripted:
    agent:
      model: null
      command: [sed, -i, "s/this.coupons.push/if (!this.coupons.some(({ id }) => id === coupon.id)) &/", public/cart.js]
    limits: null
  team:
    agent:
      team:
        - name: planner
          prompt: Find the cause, have the coder fix it, and check the result.
          tools: [read, list, grep, search]
          proposal: {type: object, required: [files], properties: {files: {type: array, items: {type: string}}}}
        - {name: coder, prompt: Make the change that you are asked for.}
