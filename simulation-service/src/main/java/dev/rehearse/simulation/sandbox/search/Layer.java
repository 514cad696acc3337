package dev.rehearse.simulation.sandbox.search;

import dev.rehearse.models.ModelFailure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The indexes of one set of files, a template's or a run's edits. Each is built when it is first needed. */
final class Layer {
    private record Space(String scope, int dimensions) {}

    private final Directions directions;
    private final long maxBytes;
    private final Once<KeywordIndex> keywords = new Once<>();
    private final Map<Space, Once<VectorIndex>> vectors = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();

    Layer(Directions directions, long maxBytes) {
        this.directions = directions;
        this.maxBytes = maxBytes;
    }

    KeywordIndex keywords(Source files) throws ModelFailure, InterruptedException {
        return keywords.get(() -> {
            List<Chunk> chunks = Chunks.of(files.read());
            return within(0, KeywordIndex.bytesFor(chunks), () -> KeywordIndex.of(chunks));
        });
    }

    VectorIndex vectors(Source files, Meaning meaning, int dimensions) throws ModelFailure, InterruptedException {
        List<Chunk> chunks = keywords(files).chunks();
        return vectors.computeIfAbsent(new Space(meaning.cacheScope(), dimensions), space -> new Once<>())
                .get(() -> within(
                        KeywordIndex.bytesFor(chunks),
                        VectorIndex.bytesFor(chunks.size(), dimensions),
                        () -> new VectorIndex(chunks, directions.of(chunks, meaning, dimensions), dimensions)));
    }

    long bytes() {
        return bytes.get();
    }

    /** Refuses before anything is built or paid for. */
    private <T> T within(long besides, long needed, Once.Build<T> build) throws ModelFailure, InterruptedException {
        if (besides + needed > maxBytes) {
            throw new TooLargeToIndex(besides + needed, maxBytes);
        }
        T index = build.run();
        bytes.addAndGet(needed);
        return index;
    }
}
