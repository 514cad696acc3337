package dev.rehearse.platform.limit;

import dev.rehearse.models.Connection;
import dev.rehearse.models.Throttle;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** One process's part of a connection's limits. Calls take slots that it was granted, so most never wait for the database. */
final class SharedThrottle implements Throttle {
    private static final Duration IDLE_AFTER = Duration.ofSeconds(10);
    private static final long PAUSE_MILLIS = 2;

    /** Takes a turn at the connection's ledger. */
    @FunctionalInterface
    interface Bookkeeper {
        Ledger.Turn report(Ledger.Report news);
    }

    private record Ticket(long tokens, CountDownLatch admitted) {}

    private static final class Slots extends Semaphore {
        Slots() {
            super(0, true);
        }

        void change(int by) {
            if (by < 0) {
                reducePermits(-by);
            } else {
                release(by);
            }
        }
    }

    final Connection connection;
    private final UUID holder = UUID.randomUUID();
    private final Consumer<SharedThrottle> askForSync;
    private final Slots slots = new Slots();
    private final Queue<Ticket> tickets = new ConcurrentLinkedQueue<>();
    private final AtomicInteger callers = new AtomicInteger();
    private final AtomicInteger calls = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();
    private final AtomicLong correction = new AtomicLong();
    private volatile long grantedUntil = System.nanoTime();
    private volatile long lastUsed = System.nanoTime();
    private int granted;

    SharedThrottle(Connection connection, Consumer<SharedThrottle> askForSync) {
        this.connection = connection;
        this.askForSync = askForSync;
    }

    @Override
    public Pass enter(LongSupplier likelyTokens) throws InterruptedException {
        callers.incrementAndGet();
        boolean hasSlot = false;
        try {
            takeSlot();
            hasSlot = true;
            long likely = connection.tokensPerMinute() == null ? 0 : likelyTokens.getAsLong();
            if (connection.requestsPerMinute() != null || connection.tokensPerMinute() != null) {
                awaitRate(likely);
            }
            return (tokens, rateLimited) -> {
                calls.incrementAndGet();
                refused.addAndGet(rateLimited ? 1 : 0);
                correction.addAndGet(tokens == 0 ? 0 : tokens - likely);
                leave(true);
            };
        } catch (InterruptedException | RuntimeException e) {
            leave(hasSlot);
            throw e;
        }
    }

    /** Whether it has had no call for a while. It then takes none until it has been granted slots again. */
    boolean retire() {
        if (callers.get() > 0 || System.nanoTime() - lastUsed < IDLE_AFTER.toNanos()) {
            return false;
        }
        grantedUntil = System.nanoTime();
        return callers.get() == 0;
    }

    /**
     * From one thread at a time. Returns whether it should come again at once, to tell the others of slots that it gave up.
     *
     * @param trusted how long a grant is used, which is well within its lease
     */
    boolean sync(Bookkeeper ledger, Duration trusted, boolean leaving) {
        long asked = System.nanoTime();
        List<Ticket> waiting = List.copyOf(tickets);
        Ledger.Report news = new Ledger.Report(
                holder,
                leaving ? 0 : Math.max(1, callers.get()),
                // Until the answer takes effect, calls may still take all that was granted before.
                granted - Math.min(0, slots.availablePermits()),
                waiting.stream().map(Ticket::tokens).toList(),
                correction.get(),
                calls.get(),
                refused.get());
        Ledger.Turn turn = ledger.report(news);
        correction.addAndGet(-news.correction());
        calls.addAndGet(-news.calls());
        refused.addAndGet(-news.refused());
        int change = turn.slots() - granted;
        granted = turn.slots();
        slots.change(Math.min(0, change));
        grantedUntil = leaving ? asked : asked + trusted.toNanos();
        slots.change(Math.max(0, change));
        for (Ticket ticket : waiting.subList(0, turn.admitted())) {
            tickets.remove(ticket);
            ticket.admitted().countDown();
        }
        return change < 0 && !leaving;
    }

    /** A grant that has run out may be another's by now, as after a freeze or an outage. */
    private void takeSlot() throws InterruptedException {
        while (true) {
            if (!isGranted()) {
                askForSync.accept(this);
            }
            slots.acquire();
            if (isGranted()) {
                return;
            }
            slots.release();
            Thread.sleep(PAUSE_MILLIS * Math.clamp(callers.get(), 1, 500));
        }
    }

    private boolean isGranted() {
        return grantedUntil - System.nanoTime() > 0;
    }

    private void awaitRate(long likelyTokens) throws InterruptedException {
        Ticket ticket = new Ticket(likelyTokens, new CountDownLatch(1));
        boolean first = tickets.isEmpty();
        tickets.add(ticket);
        if (first) {
            askForSync.accept(this);
        }
        try {
            ticket.admitted().await();
        } catch (InterruptedException e) {
            tickets.remove(ticket);
            throw e;
        }
    }

    private void leave(boolean hasSlot) {
        lastUsed = System.nanoTime();
        if (hasSlot) {
            slots.release();
        }
        callers.decrementAndGet();
    }
}
