package dev.rehearse.gpu.lane;

import dev.rehearse.gpu.queue.Job;
import dev.rehearse.platform.outage.Loop;
import java.time.Duration;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Works through one lane's jobs for as long as this process holds it. */
final class LaneWorker {
    /** One at the model, and one being prepared. */
    private static final int AT_ONCE = 2;

    /** How soon a job that came to another replica is found. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    private static final Duration LINGER = Duration.ofSeconds(2);

    private final Tenure tenure;
    private final Sitting.Tools tools;
    private final Turnstile turnstile;
    private final Semaphore seats = new Semaphore(AT_ONCE);
    private final Loop loop;
    private final Deque<Sitting> seated = new ConcurrentLinkedDeque<>();
    private volatile long busyAt = System.nanoTime();

    LaneWorker(Tenure tenure, Sitting.Tools tools) {
        this.tenure = tenure;
        this.tools = tools;
        this.turnstile = new Turnstile(tenure, tools.settings());
        this.loop = new Loop("gpu-lane", LOOK_EVERY, this::beginNext);
        loop.start();
    }

    Tenure tenure() {
        return tenure;
    }

    void wake() {
        loop.wake();
    }

    boolean idle() {
        return seats.availablePermits() == AT_ONCE && System.nanoTime() - busyAt > LINGER.toNanos();
    }

    /** Takes no further job, lets those under way go on for a time, and gives the lane up. */
    void stop(Duration patience) throws InterruptedException {
        loop.stop();
        boolean unused = seats.tryAcquire(AT_ONCE, patience.toMillis(), TimeUnit.MILLISECONDS);
        tenure.giveUp();
    }

    private boolean beginNext() {
        if (seats.availablePermits() == 0) {
            return false;
        }
        Optional<Job> job = tools.jobs().take(tenure.lane(), tenure.holder());
        if (job.isEmpty()) {
            return false;
        }
        seats.acquireUninterruptibly();
        // Not the last that began, which may have needed no model and left before the one that is still there.
        Sitting before = seated.peekLast();
        Sitting sitting = new Sitting(tools, job.get(), tenure.holder(), turnstile);
        seated.add(sitting);
        // Not a virtual thread: scaling a picture would keep the others that share its carrier from the model.
        Thread.ofPlatform().daemon().name("gpu-sitting").start(() -> {
            try {
                sitting.hold(before);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                busyAt = System.nanoTime();
                seated.remove(sitting);
                seats.release();
                loop.wake();
            }
        });
        return true;
    }
}
