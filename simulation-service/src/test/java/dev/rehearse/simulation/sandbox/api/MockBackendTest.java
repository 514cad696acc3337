package dev.rehearse.simulation.sandbox.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.ApiCall;
import dev.rehearse.simulation.sandbox.door.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MockBackendTest {

    private final Backend shop =
            new Backend("{orders: {A-1: {status: paid, total: 5}}, count: 0, deep: 0, notes: []}", """
            routes:
              POST /api/orders/{order_id}/refund:
                fails: {when: "state.orders[args.order_id].status != 'paid'", error: Already refunded., status: 409}
                patch: "{'orders': {args.order_id: {'status': 'refunded', 'why': args.why}}}"
                returns: state.orders[args.order_id]
              GET /api/orders/{id}: {returns: "{'declared': args.id}"}
              GET /api/orders/newest: {returns: vars.shop}
              GET /double/{n}:
                parameters: {type: object, properties: {n: {type: integer}, more: {type: array, items: {type: number}}}}
                returns: "[args.n * 2] + args.?more.orValue([])"
              POST /count: {tool: count, status: 201}
              POST /login: {}
              POST /nest: {patch: "{'deep': [state.deep]}"}
              POST /wrong: {patch: "{'count': 9}", returns: state.count + 'a'}
            """);

    @Test
    void aRouteReadsPathQueryAndBodyAndChangesTheState() {
        shop.ask("POST /api/orders/A-1/refund").refuses(400, "'why' was not found in args");
        shop.ask("POST /api/orders/A-2/refund?why=late").refuses(404, "'A-2' was not found");
        shop.ask("POST /api/orders/A-1/refund?why=late", "{why: broken, order_id: A-2}")
                .is(200, "{status: refunded, total: 5, why: broken}");
        shop.ask("POST /api/orders/A-1/refund?why=late").is(409, "{error: Already refunded.}");

        assertThat(shop.world.state().at("/orders/A-1/status").asText()).isEqualTo("refunded");
        assertThat(shop.mock.broken()).isEmpty();
    }

    @Test
    void theAddressIsReadAsTheParametersDeclare() {
        shop.ask("GET /double/4?more=1.5").is(200, "[8, 1.5]");
        shop.ask("GET /double/four").refuses(400, "Invalid arguments");
    }

    @Test
    void aFixedPathComesBeforeAParameterAndARouteBeforeTheCollection() {
        shop.ask("GET /api/orders/newest").is(200, "Acme");
        shop.ask("GET /api/orders/A-1").is(200, "{declared: A-1}");
        shop.ask("PATCH /api/orders/A-1", "{total: 6}").is(200, "{id: A-1, status: paid, total: 6}");
        assertThat(shop.ask("GET /api/orders/A-1/refund")
                        .refuses(405, "takes POST")
                        .headers())
                .containsEntry("Allow", "POST");
    }

    @Test
    void leavesOtherPathsToTheSite() {
        assertThat(Stream.of(
                                "GET /",
                                "GET /login",
                                "GET /apis",
                                "GET /graphql",
                                "GET /queues/a",
                                "GET /%zz",
                                "POST /login",
                                "OPTIONS /login",
                                "HEAD /double/1",
                                "GET /api/%zz")
                        .filter(line -> shop.mock.handles(Backend.request(line, ""))))
                .containsExactly("POST /login", "OPTIONS /login", "HEAD /double/1", "GET /api/%zz");
    }

    @Test
    void aMockThatCannotBeEvaluatedBreaksTheRunAndChangesNothing() {
        shop.ask("POST /wrong").refuses(500, "cannot be evaluated");

        assertThat(shop.mock.broken().orElseThrow()).startsWith("the mock of POST /wrong cannot be evaluated");
        assertThat(shop.world.state()).isSameAs(shop.world.firstState());
    }

    @Test
    void aRouteCannotNestTheStateWithoutEnd() {
        assertThat(IntStream.range(0, 120)
                        .map(each -> shop.ask("POST /nest").status())
                        .distinct())
                .containsExactly(204, 507);
    }

    @Test
    void requestsAndToolCallsOnManyThreadsLoseNoChange() throws Exception {
        List<Callable<Object>> work = new ArrayList<>();
        for (int each = 0; each < 200; each++) {
            work.add(() -> shop.ask("POST /count"));
            work.add(() -> shop.world.call("count", Json.object()));
            work.add(() -> shop.raw("POST /api/notes", "{}"));
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            for (var result : threads.invokeAll(work)) {
                result.get();
            }
        }

        assertThat(shop.world.state().get("count").asInt()).isEqualTo(400);
        assertThat(shop.world.state().get("notes").findValuesAsText("id"))
                .hasSize(200)
                .doesNotHaveDuplicates();
    }

    @Test
    void answersAPreflightFromAnyOriginWithoutRecordingIt() throws InterruptedException {
        Map<String, String> headers =
                Map.of("origin", "http://localhost:5173", "access-control-request-headers", "authorization");

        assertThat(shop.mock
                        .serve(new Request("OPTIONS", "/api/orders", headers, new byte[0]))
                        .headers())
                .containsEntry("Access-Control-Allow-Origin", "http://localhost:5173")
                .containsEntry("Access-Control-Allow-Headers", "authorization");
        assertThat(shop.mock.calls()).isEmpty();
        assertThat(shop.ask("GET /api/nothing").headers()).containsEntry("Access-Control-Allow-Origin", "*");
    }

    @Test
    void recordsRequestsWholeAndLeavesOutALargeResponse() {
        String text = "x".repeat(20_000);
        shop.raw("POST /count?a=1&a=2", "oops");
        shop.ask("POST /api/notes", "{text: " + text + "}");

        assertThat(Json.tree(shop.mock.calls().getFirst())
                        .<ObjectNode>require()
                        .without("response")
                        .toString())
                .isEqualTo(Backend.json(
                                "{during: agent, method: POST, path: /count, query: {a: ['1', '2']}, operation: POST /count, body: oops, status: 400}")
                        .toString());
        assertThat(shop.mock.calls().getLast().body().get("text").asText()).isEqualTo(text);
        assertThat(Json.read(Json.bytes(shop.mock.calls().getLast()), ApiCall.class)
                        .response())
                .isNull();
    }

    @Test
    void aListOfCallsThatWasCutBreaksTheRun() {
        IntStream.range(0, CallLog.MAX_CALLS).forEach(each -> shop.ask("GET /api/count"));
        assertThat(shop.mock.broken()).isEmpty();

        shop.ask("GET /api/count");

        assertThat(shop.mock.broken().orElseThrow()).contains("5,000 requests");
        assertThat(shop.mock.calls()).hasSize(CallLog.MAX_CALLS);
    }

    @Test
    void changesNothingOnceClosed() {
        shop.close();

        shop.ask("POST /count").refuses(503, "has ended");
        assertThat(shop.world.state()).isSameAs(shop.world.firstState());
    }
}
