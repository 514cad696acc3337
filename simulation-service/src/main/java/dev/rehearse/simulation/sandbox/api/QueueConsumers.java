package dev.rehearse.simulation.sandbox.api;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.suite.MockApi;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.world.World;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/** Hands messages to the suite's consumers, one at a time and in the order in which they fall due. */
final class QueueConsumers {

    private final Broker broker;
    private final Handlers handlers;
    private final World world;
    private final Breakage breakage;
    private final ReentrantLock turn = new ReentrantLock();
    private final Set<String> noted = new HashSet<>();

    QueueConsumers(Broker broker, Handlers handlers, World world, Breakage breakage) {
        this.broker = broker;
        this.handlers = handlers;
        this.world = world;
        this.breakage = breakage;
    }

    /** Works until the broker is closed. */
    void start() {
        Thread.ofVirtual().name("mock-queue-consumers").start(() -> {
            try {
                while (broker.awaitDue()) {
                    consumeUntil(broker.now());
                }
            } catch (InterruptedException e) {
                breakage.report("the queues' consumers were interrupted");
            }
        });
    }

    /** Returns once no consumer is at work or has a message left. A closed broker has none. */
    void settle() {
        consumeUntil(Long.MAX_VALUE);
    }

    private void consumeUntil(long time) {
        turn.lock();
        try {
            for (Optional<Broker.Letter> next = broker.takeDue(time); next.isPresent(); next = broker.takeDue(time)) {
                consume(next.get());
            }
        } finally {
            turn.unlock();
        }
    }

    private void consume(Broker.Letter letter) {
        MockApi.Handler handler =
                requireNonNull(broker.queue(letter.queue()).consumer()).handler();
        try {
            // What it publishes is timed from when it was due, so that settling and waiting give the same order.
            handlers.run(handler, letter.body(), letter.due());
        } catch (Refusal refusal) {
            if (noted.add(letter.queue())) {
                world.note(handler.mock().name() + " dropped a message: " + Words.shorten(refusal.reason(), 200));
            }
        } catch (RuntimeException e) {
            breakage.report(handler.mock().name() + " failed: " + e);
        } finally {
            broker.finish(letter);
        }
    }
}
