package dev.rehearse.simulation.sandbox.search;

/** Indexing computes for seconds on a virtual thread, which nothing preempts. */
final class Turns {
    private Turns() {}

    /** Lets other runs have the carrier thread, and this one be cancelled. */
    static void giveWay() throws InterruptedException {
        Thread.sleep(0);
    }
}
