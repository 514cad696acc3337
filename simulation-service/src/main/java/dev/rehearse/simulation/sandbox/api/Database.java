package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.simulation.world.World;
import java.util.Optional;
import java.util.function.Function;

/** A run's state as the API's database, which may only grow so far. */
final class Database {

    static final int MAX_GROWTH_MB = 8;
    static final int MAX_DEPTH = 100;

    private final World world;
    private final Extent seeded;

    Database(World world) {
        this.world = world;
        this.seeded = Extent.of(world.firstState());
    }

    JsonNode state() {
        return world.state();
    }

    /** The value under a key as a collection, unless it is a lone one. */
    Optional<Rows> rows(JsonNode state, String name) {
        JsonNode value = state.path(name);
        JsonNode seed = world.firstState().path(name);
        // The seed decides where it can, so that no change turns a lone object into a collection.
        JsonNode sample = seed.isObject() && !seed.isEmpty() ? seed : value;
        boolean byId = value.isObject() && sample.valueStream().allMatch(JsonNode::isObject);
        return value.isArray() || byId ? Optional.of(new Rows(value)) : Optional.empty();
    }

    /** Puts what is made of the state under one of its keys, in one step. */
    <T> T write(String name, Function<JsonNode, World.Changed<T>> change) {
        return world.change(state -> {
            World.Changed<T> changed = change.apply(state);
            ObjectNode next = Json.object().setAll((ObjectNode) state);
            checkRoomFor(next.set(name, changed.state()));
            return new World.Changed<>(next, changed.answer());
        });
    }

    void checkRoomFor(JsonNode state) {
        Extent extent = Extent.of(state);
        if (extent.size() > seeded.size() + (MAX_GROWTH_MB << 20)) {
            throw new Refusal(507, "The database is full: it may grow by " + MAX_GROWTH_MB + " MB.");
        }
        if (extent.depth() > Math.max(MAX_DEPTH, seeded.depth())) {
            throw new Refusal(507, "The database may not nest deeper than " + MAX_DEPTH + " levels.");
        }
    }
}
