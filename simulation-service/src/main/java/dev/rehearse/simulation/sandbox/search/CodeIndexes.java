package dev.rehearse.simulation.sandbox.search;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The search indexes of a process, which runs of the same files share. */
public final class CodeIndexes {
    private static final Duration KEPT_UNUSED = Duration.ofHours(1);

    private final long maxBytes;
    private final Directions directions;

    /** Whatever an open search or {@link #kept} holds, so that eviction never leads to a second copy. */
    private final Cache<String, Layer> alive =
            Caffeine.newBuilder().weakValues().build();

    private final Cache<String, Layer> kept;

    public CodeIndexes() {
        this(Runtime.getRuntime().maxMemory() / 4);
    }

    /** @param maxBytes for one index, and for all that are kept between runs. Remembered vectors get half as much more. */
    public CodeIndexes(long maxBytes) {
        this.maxBytes = maxBytes;
        this.directions = new Directions(maxBytes / 2);
        this.kept = Caffeine.newBuilder()
                .maximumWeight(kilobytes(maxBytes))
                .weigher((String key, Layer layer) -> kilobytes(layer.bytes()))
                .expireAfterAccess(KEPT_UNUSED)
                .scheduler(Scheduler.systemScheduler())
                .build();
    }

    /**
     * Returns at once: the first search builds what is not in memory.
     *
     * @param key names the project and the content of the files
     * @param meaning null for keywords alone
     */
    public CodeSearch open(String key, Source files, @Nullable Meaning meaning) {
        Layer template = alive.get(key, absent -> newLayer());
        // Put again each time, because the cache weighs an entry only then.
        return new CodeSearch(template, files, meaning, this::newLayer, () -> kept.put(key, template));
    }

    private Layer newLayer() {
        return new Layer(directions, maxBytes);
    }

    private static int kilobytes(long bytes) {
        return Math.clamp(bytes >> 10, 1, Integer.MAX_VALUE);
    }
}
