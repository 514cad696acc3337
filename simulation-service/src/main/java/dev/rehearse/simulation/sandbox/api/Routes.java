package dev.rehearse.simulation.sandbox.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.MockApi;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The routes that a suite declares. */
final class Routes {

    private final List<MockApi.Route> routes;
    private final Handlers handlers;

    Routes(List<MockApi.Route> routes, Handlers handlers) {
        this.routes = routes;
        this.handlers = handlers;
    }

    /** The methods that have a route at this path. */
    List<String> methodsAt(List<String> path) {
        return routes.stream()
                .filter(route -> fits(route, path))
                .map(MockApi.Route::method)
                .distinct()
                .toList();
    }

    Optional<MockApi.Route> find(ApiRequest request) {
        return routes.stream()
                .filter(route -> route.method().equals(request.method()) && fits(route, request.segments()))
                .findFirst();
    }

    Reply serve(MockApi.Route route, ApiRequest request) {
        Optional<JsonNode> result = handlers.run(route.handler(), args(route, request));
        int status = requireNonNullElse(route.status(), result.isPresent() ? 200 : 204);
        return new Reply(status, result.filter(body -> status != 204).orElse(MissingNode.getInstance()));
    }

    private static boolean fits(MockApi.Route route, List<String> path) {
        List<String> pattern = route.segments();
        return pattern.size() == path.size()
                && IntStream.range(0, path.size())
                        .allMatch(index ->
                                MockApi.Route.parameter(pattern.get(index)).isPresent()
                                        || pattern.get(index).equals(path.get(index)));
    }

    /** The path outranks the body, and the body the query. */
    private static ObjectNode args(MockApi.Route route, ApiRequest request) {
        JsonNode declared = route.handler().mock().parameters().definition().path("properties");
        ObjectNode args = Json.object();
        request.queryAsJson().forEachEntry((name, value) -> args.set(name, typed(value, declared.path(name))));
        if (request.content().length > 0) {
            args.setAll(request.objectBody());
        }
        for (int index = 0; index < route.segments().size(); index++) {
            JsonNode value = TextNode.valueOf(request.segments().get(index));
            MockApi.Route.parameter(route.segments().get(index))
                    .ifPresent(name -> args.set(name, typed(value, declared.path(name))));
        }
        return args;
    }

    /** An address holds only text, which becomes what the route's parameters declare. */
    private static JsonNode typed(JsonNode written, JsonNode schema) {
        return switch (schema.path("type").asText()) {
            case "integer", "number", "boolean" ->
                Json.parse(written.asText())
                        .filter(value -> value.isValueNode() && Extent.of(value).finite())
                        .orElse(written);
            case "array" ->
                Json.array()
                        .addAll((written.isArray() ? written.valueStream() : Stream.of(written))
                                .map(item -> typed(item, schema.path("items")))
                                .toList());
            default -> written;
        };
    }
}
