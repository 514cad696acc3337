package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;
import static dev.rehearse.core.shape.Key.required;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code sandbox.api}. */
final class MockApiReader {

    private static final Shape.Whole PORT = new Shape.Whole(1024, 65_535);
    private static final Shape.Whole SUCCESS = new Shape.Whole(200, 599);
    private static final Pattern ROUTE_NAME = Pattern.compile("(GET|POST|PUT|PATCH|DELETE) +(/\\S*)");
    private static final Pattern SEGMENT = Pattern.compile("\\{[A-Za-z_]\\w*}|[^{}?#%:*][^{}?#%*]*");

    private static final Keys ROUTE = MockApiHandlers.keys(
            "route",
            optional("status", SUCCESS, "The status of its answer. Defaults to 200, or 204 with nothing to return."));
    private static final Keys RESOLVER = MockApiHandlers.keys("resolver");
    private static final Keys CONSUMER = MockApiHandlers.keysWithoutResult(
            "queue_consumer",
            optional("after", Shape.Plain.DURATION, "How long a message waits for it. By default, not at all."));
    private static final Keys QUEUE = new Keys(
            "queue",
            optional(
                            "visibility",
                            Shape.Plain.DURATION,
                            "How long a received message is hidden, before it is offered again.")
                    .byDefault(MockApi.DEFAULT_VISIBILITY),
            optional("consumer", CONSUMER, "Takes every message, which it reads as args, and changes the state."));
    private static final Keys GRAPHQL = new Keys(
            "graphql",
            required("schema", SuiteBundle.TEXT_OR_FILE, "The schema, in GraphQL's own language."),
            optional(
                    "resolvers",
                    new Shape.Dictionary(RESOLVER),
                    "By root field, or by Type.field, which reads args.parent."));

    static final Keys KEYS = new Keys(
            "mock_api",
            optional("port", PORT, "Where it listens inside the sandbox.").byDefault(MockApi.DEFAULT_PORT),
            optional(
                    "routes",
                    new Shape.Dictionary(ROUTE),
                    "Answers beyond the state's collections, by method and path: POST /api/orders/{id}/refund."),
            optional("graphql", GRAPHQL, "A GraphQL API over the state, at /graphql."),
            optional("queues", new Shape.Dictionary(QUEUE), "Message queues, each at /queues/NAME."));

    private final Field api;
    private final SuiteBundle files;
    private final Map<String, Field> queues;
    private final MockApiHandlers handlers;

    MockApiReader(Field written, SuiteBundle files, List<Tool> tools) {
        if (!written.value().isObject() && !written.value().booleanValue()) {
            throw written.mustBe("true or a mapping");
        }
        this.api = KEYS.check(written.value().isObject() ? written : written.with(Json.object(), written.note()));
        this.files = files;
        this.queues = api.get("queues").members();
        this.handlers = new MockApiHandlers(tools, queues.keySet());
    }

    MockApi read() {
        return new MockApi(
                api.get("port").orElse(PORT::read, MockApi.DEFAULT_PORT),
                routes(),
                api.get("graphql").ifPresent(this::graphql),
                queues());
    }

    /** A fixed segment comes before a parameter, in whatever order the two were written. */
    private List<MockApi.Route> routes() {
        Map<String, MockApi.Route> byPrecedence = new TreeMap<>();
        api.get("routes").members().forEach((name, field) -> {
            MockApi.Route route = route(name, field);
            String pattern = route.segments().stream()
                    .map(segment -> MockApi.Route.parameter(segment).isPresent() ? "1" : "0" + segment)
                    .collect(joining("/", route.method() + " ", ""));
            MockApi.Route rival = byPrecedence.put(pattern, route);
            if (rival != null) {
                throw field.at("the route '" + name + "' takes the same requests as '"
                        + rival.handler().mock().name() + "'.");
            }
        });
        return List.copyOf(byPrecedence.values());
    }

    private MockApi.Route route(String name, Field route) {
        Matcher parts = ROUTE_NAME.matcher(name);
        if (!parts.matches()) {
            throw route.at("the route '" + name
                    + "' must be GET, POST, PUT, PATCH or DELETE and a path, such as 'POST /api/orders/{id}/refund'.");
        }
        List<String> segments = Stream.of(parts.group(2).split("/", -1))
                .filter(segment -> !segment.isEmpty())
                .toList();
        for (String segment : segments) {
            if (!SEGMENT.matcher(segment).matches()) {
                throw route.at("the route '" + name + "' cannot have '" + segment
                        + "' in its path. A part is plain text, or a parameter such as {id}.");
            }
            if (MockApi.Route.parameter(segment).isPresent() && Collections.frequency(segments, segment) > 1) {
                throw route.at("the route '" + name + "' has " + segment + " twice.");
            }
        }
        return new MockApi.Route(
                parts.group(1),
                segments,
                ROUTE.check(route).get("status").ifPresent(SUCCESS::read),
                handlers.read(name, route));
    }

    private MockApi.GraphQl graphql(Field graphql) {
        Field written = GRAPHQL.check(graphql).get("schema");
        String text = files.textOrFile(written);
        MockApiSchema schema = new MockApiSchema(written, text);
        SortedMap<String, MockApi.Handler> resolvers = new TreeMap<>();
        graphql.get("resolvers").members().forEach((name, resolver) -> {
            String field = schema.resolvedField(name, resolver);
            if (resolvers.put(field, handlers.read(field, RESOLVER.check(resolver))) != null) {
                throw resolver.at(field + " has two resolvers.");
            }
        });
        return new MockApi.GraphQl(text, resolvers);
    }

    private List<MockApi.MessageQueue> queues() {
        List<MockApi.MessageQueue> read = queues.entrySet().stream()
                .map(queue -> queue(queue.getKey(), queue.getValue()))
                .toList();
        queues.keySet().forEach(this::refuseCircle);
        return read;
    }

    private MockApi.MessageQueue queue(String name, Field queue) {
        if (!name.matches(Tool.NAME.pattern())) {
            throw queue.at("the queue '" + name + "' needs a name of up to 64 letters, digits, _ and -.");
        }
        return new MockApi.MessageQueue(
                name,
                QUEUE.check(queue).get("visibility").orElse(Field::duration, MockApi.DEFAULT_VISIBILITY),
                queue.get("consumer")
                        .ifPresent(consumer -> new MockApi.QueueConsumer(
                                CONSUMER.check(consumer).get("after").orElse(Field::duration, Duration.ZERO),
                                handlers.read("the consumer of " + name, consumer))));
    }

    /** Consumers that feed each other would leave a run with no end state. */
    private void refuseCircle(String start) {
        Set<String> reached = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            api.get("queues")
                    .get(open.pop())
                    .get("consumer")
                    .get("publish")
                    .members()
                    .forEach((next, message) -> {
                        if (next.equals(start)) {
                            throw message.at("consumers publish in a circle that leads back to '" + start
                                    + "', so they would never finish.");
                        }
                        if (reached.add(next)) {
                            open.push(next);
                        }
                    });
        }
    }
}
