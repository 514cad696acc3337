package dev.rehearse.simulation.sandbox.box;

import java.io.IOException;

/** Threads for a process's pipes. They are real ones, since a pipe would block a virtual thread's carrier. */
public final class Pipes {
    @FunctionalInterface
    public interface Pump {
        void run() throws IOException;
    }

    private Pipes() {}

    public static Thread thread(Pump pump) {
        return Thread.ofPlatform().daemon().name("sandbox-pipe").start(() -> {
            try {
                pump.run();
            } catch (IOException closed) {
                // The process has ended, and whoever waits for it says how.
            }
        });
    }
}
