package dev.rehearse.platform.work;

import static java.util.Objects.requireNonNull;

import dev.rehearse.platform.Settings;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.limit.ProjectLimits;
import dev.rehearse.platform.message.Intake;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import dev.rehearse.platform.outage.Loop;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.telemetry.QueueMeters;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Works through one service's jobs, each on a virtual thread. A job's outcome is stored together with its removal, and
 * only while this worker holds it, so every job has exactly one.
 */
public final class Worker {
    static final int MAX_ATTEMPTS = 3;
    private static final int OUTCOMES_PER_COMMIT = 256;
    /** For jobs that another worker accepted or gave up. */
    private static final Duration LOOK_PERIOD = Duration.ofMillis(250);

    private static final Logger LOG = Logger.getLogger(Worker.class);

    /** Does a job. It is called on many threads at once, and again for the same job if it throws or its process dies. */
    @FunctionalInterface
    public interface Handler {
        Message work(Claim claim) throws InterruptedException;
    }

    /** @param lastResort whether it takes jobs only while the queue has no other worker, so that they end with a refusal */
    public record Offer(int slots, boolean lastResort) {}

    private record Done(Claim claim, Outbox.Letter outcome) {}

    private final String queue;
    private final Handler handler;
    private final Database database;
    private final Outbox outbox;
    private final Offer offer;
    private final ProjectLimits limits;
    private final Inbox inbox;
    private final Lease lease;
    private final QueueMeters.Attempts attempts;

    private final Map<Inbox.Lane, Set<Claim>> running = new ConcurrentHashMap<>();
    private final Set<Inbox.Lane> waiting = ConcurrentHashMap.newKeySet();
    private final BlockingQueue<Done> done = new LinkedBlockingQueue<>();
    private final List<Done> storing = new ArrayList<>();
    private final Loop dispatcher;
    private final Loop committer;
    private final Loop heartbeat;
    private final Loop sweeper;
    private boolean claimInDoubt;
    private long lookedAt = System.nanoTime() - LOOK_PERIOD.toNanos();
    private Map<UUID, Double> shares = Map.of();
    private volatile boolean sharesDue = true;

    Worker(
            String queue,
            Offer offer,
            Handler handler,
            Database database,
            Outbox outbox,
            Settings settings,
            QueueMeters meters,
            ProjectLimits limits) {
        this.limits = limits;
        this.queue = queue;
        this.handler = handler;
        this.database = database;
        this.outbox = outbox;
        this.offer = offer;
        this.inbox = new Inbox(database, queue);
        this.lease = new Lease(inbox, settings.lease(), offer.lastResort());
        this.attempts = meters.workerOn(queue, () -> claims().count());
        this.dispatcher = new Loop(queue + "-dispatcher", LOOK_PERIOD, this::dispatch);
        this.committer = new Loop(queue + "-committer", Duration.ofSeconds(1), this::commit);
        this.heartbeat = new Loop(queue + "-heartbeat", lease.beatPeriod(), this::beat);
        // On a large table this takes longer than a lease, so it cannot share the heartbeat's thread.
        this.sweeper = new Loop(queue + "-sweeper", Duration.ofHours(6), () -> {
            inbox.forgetOldMarks();
            return false;
        });
    }

    /**
     * Stores the jobs that these messages bring, except those that were accepted before. A cancelled batch's jobs still
     * run, but are interrupted, so each still gets its outcome.
     */
    public void accept(List<Intake.Delivery> deliveries, Function<Intake.Delivery, Stream<Job>> jobsOf) {
        for (Intake.Delivery delivery : deliveries) {
            if (delivery.message() instanceof Message.BatchCancelled cancelled) {
                inbox.cancel(cancelled.batch());
                heartbeat.wake();
            }
        }
        List<Job> jobs = deliveries.stream().flatMap(jobsOf).toList();
        if (!jobs.isEmpty()) {
            inbox.add(jobs);
            jobs.forEach(job -> waiting.add(laneOf(job)));
            dispatcher.wake();
        }
    }

    void start() {
        Stream.of(heartbeat, committer, dispatcher, sweeper).forEach(Loop::start);
    }

    void stopClaiming() throws InterruptedException {
        dispatcher.stop();
    }

    void drain(Instant deadline) throws InterruptedException {
        while (claims().findAny().isPresent() && Instant.now().isBefore(deadline)) {
            Thread.sleep(20);
        }
        committer.stop();
        heartbeat.stop();
        inbox.releaseAllBut(List.of());
    }

    private boolean beat() {
        lease.beat();
        sharesDue = true;
        List<UUID> cancelled = inbox.cancelledAmong(
                running.keySet().stream().map(Inbox.Lane::batch).toList());
        claims().filter(claim -> cancelled.contains(claim.job().batch())).forEach(Claim::cancel);
        dispatcher.wake();
        return false;
    }

    private boolean dispatch() {
        if (claimInDoubt) {
            // A claim whose answer was lost may have taken jobs that nobody is working on.
            inbox.releaseAllBut(claims().map(Claim::job).toList());
            claimInDoubt = false;
        }
        running.values().removeIf(Set::isEmpty);
        if (lease.mayClaim() && System.nanoTime() - lookedAt >= LOOK_PERIOD.toNanos()) {
            waiting.addAll(inbox.waitingLanes());
            lookedAt = System.nanoTime();
        }
        if (lease.mayClaim() && !waiting.isEmpty()) {
            if (sharesDue || !running.keySet().containsAll(waiting)) {
                shares = limits.workerShares();
                sharesDue = false;
            }
            Map<Inbox.Lane, Integer> counts = new HashMap<>();
            running.forEach((lane, claims) -> counts.put(lane, claims.size()));
            Shares.of(offer.slots(), waiting, counts, shares).forEach(this::claim);
        }
        return false;
    }

    private void claim(Inbox.Lane lane, int most) {
        // Removed first, so that jobs which arrive during the claim put it back.
        waiting.remove(lane);
        claimInDoubt = true;
        List<Job> jobs = inbox.claim(lane, most);
        boolean cancelled =
                !jobs.isEmpty() && !inbox.cancelledAmong(List.of(lane.batch())).isEmpty();
        claimInDoubt = false;
        if (jobs.size() == most) {
            waiting.add(lane);
        } else {
            dispatcher.wake();
        }
        for (Job job : jobs) {
            Claim claim = new Claim(job);
            if (cancelled) {
                claim.cancel();
            }
            running.computeIfAbsent(lane, key -> ConcurrentHashMap.newKeySet()).add(claim);
            Thread.ofVirtual().name(queue).start(() -> work(claim));
        }
    }

    private void work(Claim claim) {
        Job job = claim.job();
        QueueMeters.Attempt attempt =
                attempts.begin(job.batch(), () -> Span.runId(job.batch(), job.index()), job.attempts());
        try {
            Message outcome = job.attempts() < MAX_ATTEMPTS
                    ? handler.work(claim)
                    : new Message.RunsLost(
                            job.run(),
                            "the " + queue + " service failed or died on it " + MAX_ATTEMPTS
                                    + " times. Its log has the cause");
            done.add(new Done(claim, Outbox.Letter.of(outcome)));
            committer.wake();
        } catch (InterruptedException | RuntimeException | Error e) {
            attempt.step().failed(e);
            LOG.errorf(
                    e,
                    "Attempt %d at run %s failed",
                    job.attempts() + 1,
                    attempt.step().run());
            retry(claim);
        }
        attempt.end();
    }

    private void retry(Claim claim) {
        try {
            Outages.outlastRunning(() -> inbox.failAttempt(claim.job()));
            waiting.add(laneOf(claim.job()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        forget(List.of(claim));
    }

    /** All the outcomes that are ready share one commit. After a failure the same ones are tried again. */
    private boolean commit() {
        done.drainTo(storing, OUTCOMES_PER_COMMIT - storing.size());
        if (storing.isEmpty()) {
            return false;
        }
        database.transactLeased(() -> storing.stream()
                .collect(Collectors.groupingBy(each -> each.claim().job().batch()))
                .forEach((batch, outcomes) -> {
                    Set<Integer> held = inbox.finish(
                            batch,
                            Database.column(outcomes, each -> each.claim().job().index(), Integer[]::new));
                    outbox.add(outcomes.stream()
                            .filter(each -> held.remove(each.claim().job().index()))
                            .map(Done::outcome)
                            .toList());
                }));
        forget(storing.stream().map(Done::claim).toList());
        Loop.gather(storing.size(), OUTCOMES_PER_COMMIT, Duration.ofMillis(20));
        storing.clear();
        return true;
    }

    private void forget(List<Claim> claims) {
        claims.forEach(claim -> requireNonNull(running.get(laneOf(claim.job()))).remove(claim));
        dispatcher.wake();
    }

    private Stream<Claim> claims() {
        return running.values().stream().flatMap(Set::stream);
    }

    private static Inbox.Lane laneOf(Job job) {
        return new Inbox.Lane(job.project(), job.batch(), job.width());
    }
}
