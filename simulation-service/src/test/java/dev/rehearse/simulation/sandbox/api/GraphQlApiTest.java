package dev.rehearse.simulation.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.json.Json;
import graphql.introspection.IntrospectionQuery;
import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphQlApiTest {

    private final Backend shop = new Backend("""
            orders:
              A-1: {status: PAID, total: 5, customer_id: 1, extra: {gift: [true]}}
              A-2: {status: OPEN, total: 7.5, customer_id: 2}
            customers: [{id: 1, name: Ann}, {id: 2, name: Bo}]
            settings: {open: true}
            things: [{__typename: Customer, name: Ann}, {__typename: Settings, open: false}]
            untyped: [{name: Ann}]
            """, """
            graphql:
              schema: |
                scalar JSON
                enum Status { OPEN PAID }
                union Thing = Customer | Settings
                type Order { id: ID!, status: Status, total: Float, extra: JSON, customer: Customer, again: [Order] }
                type Customer { id: Int, name: String }
                type Settings { open: Boolean }
                type Query {
                  orders(status: Status, sort: String, limit: Int, search: String): [Order!]!
                  order(id: ID!): Order
                  customer(id: ID!): Customer
                  settings: Settings
                  things: [Thing]
                  untyped: [Thing]
                  me: Customer
                }
                type Mutation { pay(id: ID!, extra: JSON = {by: "card"}): Order, orders: [Order] }
                type Subscription { order: Order }
              resolvers:
                Order.customer: {returns: "state.customers.filter(c, c.id == args.parent.customer_id)[0]"}
                Order.again: {returns: "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(each, args.parent)"}
                pay:
                  fails: {when: "state.orders[args.id].status == 'PAID'", error: 100% paid., status: 409}
                  patch: "{'orders': {args.id: {'status': 'PAID', 'extra': args.extra}}}"
                  returns: state.orders[args.id]
            """);

    private Backend.Answer ask(String query) {
        return shop.raw("POST /graphql", Json.text(Map.of("query", query)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            { orders(status: OPEN) { id total } }                  | {orders: [{id: A-2, total: 7.5}]}
            { orders(sort: "-total", limit: 1, status: null) { id } } | {orders: [{id: A-2}]}
            { order(id: "A-1") { extra customer { name } } }       | {order: {extra: {gift: [true]}, customer: {name: Ann}}}
            { order(id: "A-9") { id } }                            | {order: null}
            { customer(id: 2) { name } settings { open } }         | {customer: {name: Bo}, settings: {open: true}}
            { things { ... on Customer { name } ... on Settings { open } } } | {things: [{name: Ann}, {open: false}]}
            mutation { pay(id: "A-2") { status extra } }           | {pay: {status: PAID, extra: {by: card}}}
            """)
    void resolvesAgainstTheState(String query, String data) {
        ask(query).is(200, "{data: " + data + "}");

        assertThat(shop.mock.broken()).isEmpty();
    }

    @Test
    void takesVariablesAndRecordsTheRootFields() {
        shop.ask("POST /graphql", """
                query: 'query A { me { id } } mutation B($id: ID!, $n: JSON) { done: pay(id: $id, extra: {someKey: [$n]}) { status } }'
                operationName: B
                variables: {id: A-2, n: 3}
                """).is(200, "{data: {done: {status: PAID}}}");

        assertThat(shop.world.state().at("/orders/A-2/extra")).isEqualTo(Backend.json("{someKey: [3]}"));
        assertThat(shop.mock.calls().getFirst().operation()).isEqualTo("pay");
    }

    @Test
    void aRefusedFieldIsNullWithAnError() {
        ask("mutation { pay(id: \"A-1\") { id } }").is(200, """
                errors: [{message: 100% paid., locations: [{line: 1, column: 12}], path: [pay], extensions: {status: 409, classification: DataFetchingException}}]
                data: {pay: null}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            { orders {                          | 200 | Invalid syntax
            { orders { nope } }                 | 200 | Field 'nope' in type 'Order' is undefined
            query($id: ID!) { order(id: $id) { id } } | 200 | Variable 'id'
            query A { settings { open } } query B { settings { open } } | 200 | Must provide operation name
            mutation { pay(id: "A-9") { id } }  | 200 | 'A-9' was not found
            subscription { order { id } }       | 400 | no subscriptions
            { orders { again { again { again { again { again { again { id } } } } } } } } | 400 | more than 100,000 values
            """)
    void aWrongRequestIsTheCallersFault(String query, int status, String cause) {
        assertThat(ask(query).refuses(status, cause).body().get("errors")).isNotEmpty();

        assertThat(shop.mock.broken()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            { me { name } }                | Query.me needs a resolver: the state has no 'me'
            { orders(search: "x") { id } } | its argument 'search' is no field of orders
            mutation { orders { id } }     | it is a mutation
            { untyped { __typename } }     | needs a __typename
            """)
    void whatTheSuiteLeftOpenBreaksTheRun(String query, String cause) {
        assertThat(ask(query).body().get("errors")).isNotEmpty();

        assertThat(shop.mock.broken().orElseThrow()).contains(cause);
    }

    @Test
    void getRunsQueriesOnly() {
        shop.ask("GET /graphql?query=" + URLEncoder.encode("{ settings { open } }", UTF_8))
                .is(200, "{data: {settings: {open: true}}}");
        shop.ask("GET /graphql?query=" + URLEncoder.encode("mutation { pay(id: \"A-2\") { id } }", UTF_8))
                .refuses(405, "takes POST");
        shop.ask("POST /graphql", "{query: '{ me }', variables: []}").refuses(400, "variables must be");

        assertThat(shop.world.state()).isSameAs(shop.world.firstState());
    }

    @Test
    void allowsIntrospectionAndBoundsDepthAndSize() {
        assertThat(ask(IntrospectionQuery.INTROSPECTION_QUERY)
                        .body()
                        .at("/data/__schema/types")
                        .findValuesAsText("name"))
                .contains("Order", "pay");
        ask("{ orders { " + "again { ".repeat(20) + "id" + " }".repeat(22)).refuses(200, "depth");
        ask(IntStream.range(0, 1001)
                        .mapToObj(each -> "a" + each + ": __typename")
                        .collect(joining(" ", "{", "}")))
                .refuses(200, "errors");
        shop.ask("PATCH /api/orders/A-1", "{extra: " + "x".repeat(200_000) + "}");
        ask("{ orders { again { again { extra } } } }").refuses(400, "larger than 16 MB");
    }
}
