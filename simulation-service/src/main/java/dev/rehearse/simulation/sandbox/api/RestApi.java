package dev.rehearse.simulation.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.world.World;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Serves each key of the state under /api/NAME, with no declaration. */
final class RestApi {

    private static final int MAX_ID_LENGTH = 200;

    private final Database database;
    private final NewIds ids = new NewIds();

    RestApi(Database database) {
        this.database = database;
    }

    /** Whether a path under /api is that of a key of the state, or of a row in it. */
    boolean covers(List<String> path) {
        JsonNode state = database.state();
        return path.size() == 2
                ? state.has(path.get(1))
                : path.size() == 3 && database.rows(state, path.get(1)).isPresent();
    }

    Reply serve(ApiRequest request) {
        List<String> path = request.segments();
        JsonNode state = database.state();
        List<String> names = state.propertyStream().map(Map.Entry::getKey).toList();
        if (path.size() == 1) {
            if (!request.method().equals("GET")) {
                throw Refusal.wrongMethod(request, List.of("GET"));
            }
            return new Reply(200, Json.tree(names));
        }
        String name = path.get(1);
        if (!state.has(name)) {
            throw Refusal.unknown("collection", name, names);
        }
        Optional<Rows> rows = database.rows(state, name);
        if (!covers(path)) {
            throw new Refusal(
                    404,
                    "No route has this path, and /api/" + name + (rows.isPresent() ? "/ID" : "")
                            + " has nothing below it.");
        }
        if (rows.isEmpty()) {
            return lone(request, name, state.get(name));
        }
        return path.size() == 2 ? collection(request, name, rows.get()) : row(request, name, path.get(2), rows.get());
    }

    private Reply lone(ApiRequest request, String name, JsonNode value) {
        return new Reply(
                200,
                switch (request.method()) {
                    case "GET" -> value;
                    case "PUT" -> {
                        JsonNode body = value.isObject() ? request.objectBody() : request.body();
                        yield database.write(name, state -> new World.Changed<>(body, body));
                    }
                    case "PATCH" -> {
                        JsonNode patch = request.objectBody();
                        yield database.write(name, state -> {
                            JsonNode patched = MergePatch.apply(state.path(name), patch);
                            return new World.Changed<>(patched, patched);
                        });
                    }
                    default -> throw Refusal.wrongMethod(request, List.of("GET", "PUT", "PATCH"));
                });
    }

    private Reply collection(ApiRequest request, String name, Rows rows) {
        return switch (request.method()) {
            case "GET" -> {
                RowQuery.Page page = RowQuery.select(rows, request.queryAsJson());
                yield new Reply(200, page.rows(), Map.of("X-Total-Count", Integer.toString(page.total())), null);
            }
            case "POST" -> create(name, request.objectBody());
            default -> throw Refusal.wrongMethod(request, List.of("GET", "POST"));
        };
    }

    private Reply row(ApiRequest request, String name, String id, Rows rows) {
        return switch (request.method()) {
            case "GET" -> new Reply(200, found(name, rows, id));
            case "PUT" -> update(name, id, request.objectBody(), (old, body) -> body);
            case "PATCH" -> update(name, id, request.objectBody(), MergePatch::apply);
            case "DELETE" ->
                change(name, current -> {
                    found(name, current, id);
                    ids.remember(name, current);
                    return new World.Changed<>(current.without(id), Reply.NO_CONTENT);
                });
            default -> throw Refusal.wrongMethod(request, List.of("GET", "PUT", "PATCH", "DELETE"));
        };
    }

    private Reply create(String name, ObjectNode body) {
        return change(name, rows -> {
            JsonNode id = body.hasNonNull(Rows.ID) ? checked(body.get(Rows.ID)) : ids.next(name, rows);
            if (rows.find(id.asText()).isPresent()) {
                throw new Refusal(409, name + " already has '" + id.asText() + "'.");
            }
            JsonNode stored = rows.with(id.asText(), Rows.identified(id, body));
            String location = "/api/" + encoded(name) + "/" + encoded(id.asText());
            return new World.Changed<>(
                    stored,
                    new Reply(201, found(name, new Rows(stored), id.asText()), Map.of("Location", location), null));
        });
    }

    private Reply update(String name, String id, ObjectNode body, BinaryOperator<JsonNode> merge) {
        return change(name, rows -> {
            JsonNode old = found(name, rows, id);
            JsonNode ownId = old.has(Rows.ID) ? old.get(Rows.ID) : TextNode.valueOf(id);
            if (body.hasNonNull(Rows.ID) && !body.get(Rows.ID).asText().equals(ownId.asText())) {
                throw new Refusal(400, "The body has another id than the path, and an id cannot change.");
            }
            ObjectNode row = Rows.identified(ownId, (ObjectNode) merge.apply(old, body));
            return new World.Changed<>(rows.with(id, row), new Reply(200, row));
        });
    }

    private Reply change(String name, Function<Rows, World.Changed<Reply>> change) {
        return database.write(
                name,
                state -> change.apply(database.rows(state, name)
                        .orElseThrow(() -> new Refusal(409, name + " is no longer a collection."))));
    }

    private static JsonNode found(String name, Rows rows, String id) {
        return rows.find(id).orElseThrow(() -> new Refusal(404, name + " has no '" + Words.shorten(id, 80) + "'."));
    }

    private static JsonNode checked(JsonNode id) {
        if (!(id.isTextual() || id.isIntegralNumber())
                || id.asText().isEmpty()
                || id.asText().length() > MAX_ID_LENGTH) {
            throw new Refusal(400, "An id must be a whole number, or text of 1 to " + MAX_ID_LENGTH + " characters.");
        }
        return id;
    }

    private static String encoded(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }
}
