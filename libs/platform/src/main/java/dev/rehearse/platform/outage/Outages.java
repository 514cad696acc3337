package dev.rehearse.platform.outage;

import io.micrometer.core.instrument.Metrics;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Sits out outages, so that they cost a job no attempt and a finished run is not played again. */
public final class Outages {
    private static final Logger LOG = Logger.getLogger(Outages.class);
    private static final AtomicLong LAST_LOGGED = new AtomicLong(System.nanoTime() - TimeUnit.MINUTES.toNanos(1));

    private Outages() {}

    public static <T> T outlast(Supplier<T> work) throws InterruptedException {
        while (true) {
            try {
                return work.get();
            } catch (Unavailable e) {
                note(e);
                Thread.sleep(ThreadLocalRandom.current().nextLong(300, 1000));
            }
        }
    }

    /** For a thread that may be interrupted, which would close a database connection that it was using. */
    public static <T> T outlastAside(Supplier<T> work) throws InterruptedException {
        FutureTask<T> task = new FutureTask<>(() -> outlast(work));
        Thread.ofVirtual().start(task);
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    public static void outlastRunning(Runnable work) throws InterruptedException {
        outlast(() -> {
            work.run();
            return true;
        });
    }

    /** Thousands of runs may be waiting, and one line every few seconds says it all. */
    public static void note(Unavailable outage) {
        Metrics.counter("rehearse.outages", "of", outage.label()).increment();
        long last = LAST_LOGGED.get();
        if (System.nanoTime() - last > TimeUnit.SECONDS.toNanos(5)
                && LAST_LOGGED.compareAndSet(last, System.nanoTime())) {
            LOG.warn(outage.getMessage());
        }
    }
}
