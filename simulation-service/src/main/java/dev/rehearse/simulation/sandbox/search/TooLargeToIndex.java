package dev.rehearse.simulation.sandbox.search;

/** The files need more memory than search may use. That is the platform's fault, not the agent's. */
public final class TooLargeToIndex extends RuntimeException {
    TooLargeToIndex(long bytes, long limit) {
        super("the search index of these files needs about %d MB, and the limit is %d MB. Give the worker a larger heap"
                .formatted(Math.ceilDiv(bytes, 1 << 20), limit >> 20));
    }
}
