package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.MockApi;
import dev.rehearse.core.text.Durations;
import dev.rehearse.core.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Serves /queues/NAME. */
final class QueueApi {

    private static final String RECEIVE = "receive";
    private static final int MAX_BATCH = 100;
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private final Broker broker;

    QueueApi(Broker broker) {
        this.broker = broker;
    }

    Reply serve(ApiRequest request) throws InterruptedException {
        List<String> path = request.segments();
        if (path.size() < 2 || path.size() > 3) {
            throw new Refusal(404, "A queue is at /queues/NAME, /queues/NAME/receive and /queues/NAME/RECEIPT.");
        }
        MockApi.MessageQueue queue = broker.queue(path.get(1));
        if (path.size() == 2) {
            return switch (request.method()) {
                case "GET" -> new Reply(200, Json.tree(broker.counts(queue.name())));
                case "POST" ->
                    new Reply(
                            202,
                            Json.object().put("id", broker.send(Map.of(queue.name(), request.body()), broker.now())));
                default -> throw Refusal.wrongMethod(request, List.of("GET", "POST"));
            };
        }
        boolean receives = path.get(2).equals(RECEIVE);
        String method = receives ? "POST" : "DELETE";
        if (!request.method().equals(method)) {
            throw Refusal.wrongMethod(request, List.of(method));
        }
        return receives ? receive(queue, request) : acknowledge(queue, path.get(2));
    }

    /** Whether this answer says only that no message came. */
    static boolean foundNothing(Reply reply) {
        return reply.body().isArray() && reply.body().isEmpty();
    }

    private Reply receive(MockApi.MessageQueue queue, ApiRequest request) throws InterruptedException {
        if (queue.consumer() != null) {
            throw new Refusal(409, queue.name() + " has a consumer, which takes all of its messages.");
        }
        List<String> options = List.of("max", "wait", "visibility");
        for (String name : request.query().keySet()) {
            if (!options.contains(name)) {
                throw new Refusal(
                        400, "receive takes max, wait and visibility, not '" + Words.shorten(name, 40) + "'.");
            }
        }
        int most = RowQuery.whole(request.queryAsJson(), "max", 1, 1, MAX_BATCH);
        Duration wait = duration(request, "wait", Duration.ZERO);
        if (wait.compareTo(MAX_WAIT) > 0) {
            throw new Refusal(400, "wait may be at most " + Durations.format(MAX_WAIT) + ".");
        }
        ArrayNode messages = Json.array();
        for (Broker.Letter letter :
                broker.receive(queue.name(), most, wait, duration(request, "visibility", queue.visibility()))) {
            messages.addObject()
                    .put("id", letter.id())
                    .put("receipt", letter.receipt())
                    .put("deliveries", letter.deliveries())
                    .set("body", letter.body());
        }
        return new Reply(200, messages);
    }

    private Reply acknowledge(MockApi.MessageQueue queue, String receipt) {
        if (!broker.acknowledge(queue.name(), receipt)) {
            throw new Refusal(
                    404,
                    "No message of " + queue.name()
                            + " has this receipt. It may have been acknowledged, or delivered again.");
        }
        return Reply.NO_CONTENT;
    }

    private static Duration duration(ApiRequest request, String name, Duration fallback) {
        return request.parameter(name)
                .map(written -> written.matches("0(m?s)?")
                        ? Duration.ZERO
                        : Durations.parse(written)
                                .orElseThrow(() -> new Refusal(
                                        400,
                                        name + " must be a duration such as 500ms or 5s, not '"
                                                + Words.shorten(written, 40) + "'.")))
                .orElse(fallback);
    }
}
