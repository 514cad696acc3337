package dev.rehearse.simulation.sandbox.search;

import dev.rehearse.models.ModelFailure;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A value that the first to ask builds while the others wait. If that one fails or is cancelled, the next builds it. */
final class Once<T> {
    @FunctionalInterface
    interface Build<T> {
        T run() throws ModelFailure, InterruptedException;
    }

    private final Lock building = new ReentrantLock();
    private @Nullable T value;

    T get(Build<T> build) throws ModelFailure, InterruptedException {
        building.lockInterruptibly();
        try {
            if (value == null) {
                value = build.run();
            }
            return value;
        } finally {
            building.unlock();
        }
    }
}
