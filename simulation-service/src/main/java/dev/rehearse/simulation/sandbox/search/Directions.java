package dev.rehearse.simulation.sandbox.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.models.Embedder;
import dev.rehearse.models.ModelFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Embeds chunks, and remembers their vectors by content, so that no passage is paid for twice. */
final class Directions {
    private static final int ENTRY_BYTES = 250;
    private static final Duration KEPT_UNUSED = Duration.ofDays(8);

    /** The dimensions tell apart models that a server gave one name. */
    private record Key(String scope, int dimensions, String passageHash) {}

    private final Cache<Key, Direction> known;

    Directions(long maxBytes) {
        known = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .weigher((Key key, Direction direction) -> ENTRY_BYTES + direction.dimensions())
                .expireAfterAccess(KEPT_UNUSED)
                .scheduler(Scheduler.systemScheduler())
                .build();
    }

    static Direction ofQuery(String query, Embedder embedder) throws ModelFailure, InterruptedException {
        AtomicReference<Direction> direction = new AtomicReference<>();
        embedder.embed(
                List.of(query),
                batch -> direction.set(Direction.of(batch.vectors().getFirst())));
        return requireNonNull(direction.get());
    }

    /** What has arrived when a call fails is kept, so that the next try goes on from there. */
    List<Direction> of(List<Chunk> chunks, Meaning meaning, int dimensions) throws ModelFailure, InterruptedException {
        List<Key> keys = new ArrayList<>();
        Map<Key, Direction> found = new ConcurrentHashMap<>();
        Map<Key, Chunk> missing = new LinkedHashMap<>();
        for (Chunk chunk : chunks) {
            Turns.giveWay();
            Key key = new Key(
                    meaning.cacheScope(),
                    dimensions,
                    Hashes.sha256(chunk.passage().getBytes(UTF_8)));
            keys.add(key);
            Direction direction = known.getIfPresent(key);
            if (direction == null) {
                missing.putIfAbsent(key, chunk);
            } else {
                found.put(key, direction);
            }
        }
        List<Key> asked = List.copyOf(missing.keySet());
        meaning.embedder().embed(missing.values().stream().map(Chunk::passage).toList(), batch -> {
            for (int index = 0; index < batch.vectors().size(); index++) {
                float[] vector = batch.vectors().get(index);
                if (vector.length != dimensions) {
                    throw new ModelFailure("the embedding model gave vectors of %d dimensions, and then of %d"
                            .formatted(dimensions, vector.length));
                }
                Key key = asked.get(batch.first() + index);
                Direction direction = Direction.of(vector);
                found.put(key, direction);
                known.put(key, direction);
            }
        });
        return keys.stream().map(key -> requireNonNull(found.get(key))).toList();
    }
}
