package dev.rehearse.core.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MockApiTest {

    private static final String SCHEMA =
            "type Query { order(id: ID!): Order }\ntype Mutation { pay: Order, order: Order }\ntype Order { id: ID!, kids(parent: ID): Int }\n";

    private static MockApi read(String api, String schema) {
        SuiteBundle files = SuiteBundle.of(
                "suite.yaml",
                ("tools: [{name: refund, result: ok}, {name: recorded}]\napi:\n" + api.indent(2)).getBytes(UTF_8));
        files.files().put("shop.graphql", schema.getBytes(UTF_8));
        Field root = files.document().root();
        return MockApi.read(root.get("api"), files, root.get("tools").list(tool -> Tool.read(tool, Library.NONE)));
    }

    @Test
    void trueNeedsNothingMore() {
        assertThat(read("true", SCHEMA)).isEqualTo(new MockApi(18080, List.of(), null, List.of()));
    }

    @Test
    void survivesBeingStored() {
        MockApi api = read("""
                port: 4000
                routes:
                  POST /api/orders/{id}/refund: {tool: refund, status: 202, publish: {mail: args}}
                  GET /me: {fails: {when: "true", error: No., status: 401}, returns: state.me}
                graphql: {schema: {file: shop.graphql}, resolvers: {pay: {result: {id: 1}}, Order.id: {returns: args.parent.id}}}
                queues:
                  mail:
                  paid: {visibility: 2s, consumer: {after: 200ms, patch: "{'paid': true}"}}
                """, SCHEMA);

        assertThat(Json.read(Json.bytes(api), MockApi.class)).isEqualTo(api);
        assertThat(api.graphql().resolvers()).containsOnlyKeys("Mutation.pay", "Order.id");
        assertThat(api.routes().getFirst().handler().failureStatuses()).containsExactly(401);
    }

    @Test
    void namesTheSchemaFileForBundling() {
        JsonNode api = Document.parse("api.yaml", "graphql: {schema: {file: shop.graphql}}".getBytes(UTF_8))
                .value();

        assertThat(MockApi.references(api).map(path -> path.asText())).containsExactly("shop.graphql");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            route: {}                                                  | Did you mean 'routes'?
            port: 80                                                   | from 1024 to 65535
            routes: {/a: {}}                                           | must be GET, POST, PUT, PATCH or DELETE and a path
            routes: {'GET /a/:id': {}}                                 | cannot have ':id' in its path
            routes: {'GET /{a}/{a}': {}}                               | has {a} twice
            routes: {'GET /a/{b}': {}, 'GET /a/{c}/': {}}              | takes the same requests as 'GET /a/{b}'
            routes: {GET /a: {retruns: '1'}}                           | Did you mean 'returns'?
            routes: {GET /a: {returns: stat.a}}                        | Did you mean 'state'?
            routes: {GET /a: {returns: '1', result: 1}}                | cannot stand beside returns
            routes: {GET /a: {fails: {when: 'true', error: x, status: 200}}} | from 400 to 599
            routes: {GET /a: {fails: [oops]}}                          | must be a mapping
            routes: {GET /a: {tool: refnud}}                           | Did you mean 'refund'?
            routes: {GET /a: {tool: recorded}}                         | needs returns or result
            routes: {GET /a: {tool: refund, result: 1}}                | cannot stand beside tool
            routes: {GET /a: {publish: {mail: args}}}                  | there is no queue 'mail'
            queues: {a/b: {}}                                          | needs a name of up to 64 letters
            queues: {a: {consumer: {after: soon}}}                     | must be a duration
            queues: {a: {consumer: {returns: args}}}                   | unknown key 'returns'
            queues: {a: {consumer: {publish: {b: args}}}, b: {consumer: {publish: {a: args}}}} | in a circle
            graphql: {}                                                | schema is missing
            graphql: {schema: {file: gone.graphql}}                    | no such file
            graphql: {schema: 'type Query { a: Nope }'}                | is not a valid GraphQL schema, in its line 1
            graphql: {schema: 'type Order { a: Int }'}                 | is not a valid GraphQL schema
            graphql: {schema: 'type Query { a(b: Int = "x"): Int }'}   | is not a valid GraphQL schema
            graphql: {schema: {file: shop.graphql}, resolvers: {pya: {}}}        | Did you mean 'pay'?
            graphql: {schema: {file: shop.graphql}, resolvers: {order: {}}}      | Write Query.order or Mutation.order
            graphql: {schema: {file: shop.graphql}, resolvers: {Order.kids: {}}} | has an argument named parent
            graphql: {schema: {file: shop.graphql}, resolvers: {pay: {}, Mutation.pay: {}}} | has two resolvers
            """)
    void refusesWithFileLineAndCause(String api, String cause) {
        assertThatThrownBy(() -> read(api, SCHEMA))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("suite.yaml:3: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"type Order { id: }", "type Order { id: Nope }"})
    void aWrongSchemaIsRefusedAtItsOwnLine(String line) {
        assertThatThrownBy(
                        () -> read("graphql: {schema: {file: shop.graphql}}", "type Query { order: Order }\n\n" + line))
                .hasMessageStartingWith("shop.graphql:3: this is not a valid GraphQL schema: ");
    }
}
