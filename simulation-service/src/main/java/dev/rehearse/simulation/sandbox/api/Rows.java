package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A collection in the state: a list of objects that have an id, or a mapping by id. A change gives a copy. */
record Rows(JsonNode stored) {

    static final String ID = "id";

    /** Each with its id, also where only the mapping's key holds it. */
    List<JsonNode> all() {
        return stored.isArray()
                ? stored.valueStream().toList()
                : stored.propertyStream()
                        .map(row -> withId(row.getKey(), row.getValue()))
                        .toList();
    }

    Stream<JsonNode> ids() {
        return stored.isArray()
                ? stored.valueStream().map(row -> row.path(ID)).filter(id -> id.isTextual() || id.isIntegralNumber())
                : stored.propertyStream()
                        .map(row -> row.getValue().path(ID).asText().equals(row.getKey())
                                ? row.getValue().path(ID)
                                : TextNode.valueOf(row.getKey()));
    }

    Optional<JsonNode> find(String id) {
        return stored.isArray()
                ? stored.valueStream().filter(row -> hasId(row, id)).findFirst()
                : Optional.ofNullable(stored.get(id)).map(row -> withId(id, row));
    }

    /** Replaces the row where it stands, or adds it at the end. */
    JsonNode with(String id, ObjectNode row) {
        if (stored instanceof ObjectNode byId) {
            // An id that only the key held stays there, or saving a row unchanged would count as a change.
            boolean holdsId =
                    byId.has(id) ? byId.get(id).has(ID) : byId.valueStream().allMatch(other -> other.has(ID));
            return copy(byId).set(id, holdsId ? row : copy(row).without(ID));
        }
        ArrayNode rows = Json.array().addAll((ArrayNode) stored);
        int index = indexOf(id);
        if (index < 0) {
            return rows.add(row);
        }
        rows.set(index, row);
        return rows;
    }

    JsonNode without(String id) {
        if (stored instanceof ObjectNode byId) {
            return copy(byId).without(id);
        }
        ArrayNode rows = Json.array().addAll((ArrayNode) stored);
        rows.remove(indexOf(id));
        return rows;
    }

    /** The row with this id, as its first member. */
    static ObjectNode identified(JsonNode id, ObjectNode row) {
        ObjectNode identified = Json.object().set(ID, id);
        identified.setAll(row);
        return identified.set(ID, id);
    }

    private int indexOf(String id) {
        return IntStream.range(0, stored.size())
                .filter(index -> hasId(stored.get(index), id))
                .findFirst()
                .orElse(-1);
    }

    private static boolean hasId(JsonNode row, String id) {
        return row.hasNonNull(ID) && row.get(ID).asText().equals(id);
    }

    private static JsonNode withId(String key, JsonNode row) {
        return row instanceof ObjectNode object && !object.has(ID) ? identified(TextNode.valueOf(key), object) : row;
    }

    private static ObjectNode copy(ObjectNode object) {
        return Json.object().setAll(object);
    }
}
