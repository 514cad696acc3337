package dev.rehearse.models;

import dev.rehearse.core.run.Usage;
import java.util.List;

/** An embedding model behind a connection. Implementations are safe to share between threads. */
@FunctionalInterface
public interface Embedder {
    /** The vectors of consecutive texts, from the one at the index {@code first}, and what their call used. */
    record Batch(int first, List<float[]> vectors, Usage usage) {}

    @FunctionalInterface
    interface Receiver {
        /** Called from several threads, in any order. A failure ends the embedding. */
        void take(Batch batch) throws ModelFailure;
    }

    /**
     * Blocks until every text has its vector. They are handed over as they arrive, so that what was paid for before a
     * failure is not lost, and the vectors of a large repository are never all held as floats.
     *
     * @param texts none empty, and each within the model's context
     */
    void embed(List<String> texts, Receiver receiver) throws ModelFailure, InterruptedException;
}
