package dev.rehearse.simulation.sandbox.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.suite.MockApi;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds the messages of a run's queues, for any number of threads. */
final class Broker {

    static final int MAX_HELD_MB = 8;

    /** @param due when it may next be delivered, on the broker's clock */
    record Letter(long id, String queue, JsonNode body, long size, long due, int deliveries) {

        /** New with each delivery, so that only the latest receiver can acknowledge. */
        String receipt() {
            return id + "-" + deliveries;
        }
    }

    /** @param done acknowledged or consumed */
    record Counts(long waiting, long inFlight, long done) {}

    private final long started = System.nanoTime();
    private final Map<String, MockApi.MessageQueue> queues = new LinkedHashMap<>();
    private final SortedMap<Long, Letter> forReceivers = new TreeMap<>();
    private final PriorityQueue<Letter> forConsumers =
            new PriorityQueue<>(Comparator.comparingLong(Letter::due).thenComparingLong(Letter::id));
    private final Map<String, Long> done = new HashMap<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private long lastId;
    private long held;
    private boolean closed;

    Broker(List<MockApi.MessageQueue> declared) {
        declared.forEach(queue -> queues.put(queue.name(), queue));
    }

    /** In nanoseconds. */
    long now() {
        return System.nanoTime() - started;
    }

    MockApi.MessageQueue queue(String name) {
        MockApi.MessageQueue queue = queues.get(name);
        if (queue == null) {
            throw Refusal.unknown("queue", name, queues.keySet());
        }
        return queue;
    }

    /** Sends all of them or none, and gives the id of the last. */
    long send(Map<String, JsonNode> byQueue, long time) {
        return locked(() -> {
            List<Letter> letters = new ArrayList<>();
            byQueue.forEach((name, body) -> {
                MockApi.QueueConsumer consumer = queue(name).consumer();
                long due = consumer == null ? 0 : later(time, consumer.after());
                letters.add(new Letter(
                        lastId + letters.size() + 1, name, body, Extent.of(body).size(), due, 0));
            });
            if (held + letters.stream().mapToLong(Letter::size).sum() > MAX_HELD_MB << 20) {
                throw new Refusal(507, "The queues are full: they hold " + MAX_HELD_MB + " MB of messages.");
            }
            for (Letter letter : letters) {
                if (queue(letter.queue()).consumer() == null) {
                    forReceivers.put(letter.id(), letter);
                } else {
                    forConsumers.add(letter);
                }
                held += letter.size();
                lastId = letter.id();
                changed.signalAll();
            }
            return lastId;
        });
    }

    /** The oldest visible messages, as soon as there is one. They are then hidden for a while. */
    List<Letter> receive(String queue, int most, Duration wait, Duration visibility) throws InterruptedException {
        long deadline = later(now(), wait);
        lock.lockInterruptibly();
        try {
            while (!closed) {
                long now = now();
                List<Letter> taken = lettersOf(queue)
                        .filter(letter -> letter.due() <= now)
                        .limit(most)
                        .map(letter -> new Letter(
                                letter.id(),
                                queue,
                                letter.body(),
                                letter.size(),
                                later(now, visibility),
                                letter.deliveries() + 1))
                        .toList();
                taken.forEach(letter -> forReceivers.put(letter.id(), letter));
                if (!taken.isEmpty() || now >= deadline) {
                    return taken;
                }
                changed.awaitNanos(lettersOf(queue).mapToLong(Letter::due).reduce(deadline, Math::min) - now);
            }
            return List.of();
        } finally {
            lock.unlock();
        }
    }

    /** False where the receipt is not that of a message's latest delivery. */
    boolean acknowledge(String queue, String receipt) {
        return locked(() -> {
            Optional<Letter> letter = lettersOf(queue)
                    .filter(each -> each.deliveries() > 0 && each.receipt().equals(receipt))
                    .findFirst();
            letter.ifPresent(each -> finish(requireNonNull(forReceivers.remove(each.id()))));
            return letter.isPresent();
        });
    }

    Counts counts(String queue) {
        return locked(() -> {
            long now = now();
            long inFlight =
                    lettersOf(queue).filter(letter -> letter.due() > now).count();
            long unconsumed = forConsumers.stream()
                    .filter(letter -> letter.queue().equals(queue))
                    .count();
            return new Counts(lettersOf(queue).count() - inFlight + unconsumed, inFlight, done.getOrDefault(queue, 0L));
        });
    }

    /** Waits until a consumer has a message that is due. False once the broker is closed. */
    boolean awaitDue() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (!closed) {
                long left = forConsumers.isEmpty()
                        ? Long.MAX_VALUE
                        : forConsumers.element().due() - now();
                if (left <= 0) {
                    return true;
                }
                changed.awaitNanos(left);
            }
            return false;
        } finally {
            lock.unlock();
        }
    }

    /** Takes the message that a consumer is to get next, if it is due by this time. */
    Optional<Letter> takeDue(long time) {
        return locked(
                () -> closed || forConsumers.isEmpty() || forConsumers.element().due() > time
                        ? Optional.empty()
                        : Optional.of(forConsumers.remove()));
    }

    void finish(Letter letter) {
        locked(() -> {
            held -= letter.size();
            return done.merge(letter.queue(), 1L, Long::sum);
        });
    }

    /** Ends every wait. */
    void close() {
        lock.lock();
        try {
            closed = true;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private Stream<Letter> lettersOf(String queue) {
        return forReceivers.values().stream().filter(letter -> letter.queue().equals(queue));
    }

    /** Centuries do not fit in nanoseconds, and are as good as never. */
    private static long later(long time, Duration delay) {
        long sum = time + TimeUnit.NANOSECONDS.convert(delay);
        return sum < 0 ? Long.MAX_VALUE : sum;
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
