package dev.rehearse.gpu.lane;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.core.text.Durations;
import dev.rehearse.gpu.queue.Job;
import dev.rehearse.gpu.queue.Jobs;
import dev.rehearse.gpu.queue.Rulings;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ChatReply;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.Gate;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.models.TimeBudget;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.blob.Screenshots;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.telemetry.QueueMeters;
import dev.rehearse.platform.telemetry.RunStep;
import dev.rehearse.verdict.Evidence;
import dev.rehearse.verdict.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One attempt at one job: it prepares the pictures while the model is still at the job before, and then has them judged. */
final class Sitting implements Gate {
    private static final int MAX_ATTEMPTS = 4;
    private static final Logger LOG = Logger.getLogger(Sitting.class);

    /** What every sitting needs. */
    record Tools(
            Jobs jobs,
            Rulings rulings,
            Catalog catalog,
            Screenshots screenshots,
            Settings.Vision settings,
            QueueMeters.Attempts attempts) {}

    private final Tools tools;
    private final Job job;
    private final UUID holder;
    private final Turnstile turnstile;
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean calledOff;
    private volatile @Nullable String passingTrouble;

    Sitting(Tools tools, Job job, UUID holder, Turnstile turnstile) {
        this.tools = tools;
        this.job = job;
        this.holder = holder;
        this.turnstile = turnstile;
    }

    /** @param before the sitting that is still under way, which goes first */
    void hold(@Nullable Sitting before) throws InterruptedException {
        QueueMeters.Attempt measured = tools.attempts().begin(job.due().run().batch(), job::id, job.attempts());
        RunStep.isAbout(job.due().id());
        try {
            attempt(before);
        } catch (RuntimeException | Error e) {
            measured.step().failed(e);
            LOG.errorf(
                    e,
                    "Attempt %d at the screenshots of run %s failed",
                    job.attempts() + 1,
                    job.due().id());
            Outages.outlastRunning(() -> {
                if (!putBackForAnotherAttempt()) {
                    tools.rulings()
                            .lose(job, "the GPU queue failed on it " + MAX_ATTEMPTS + " times. Its log has the cause");
                }
            });
        } finally {
            measured.end();
            if (before != null) {
                // One that needed no model must not let the next overtake the one before.
                before.entered.await();
            }
            entered.countDown();
            ended.countDown();
        }
    }

    private void attempt(@Nullable Sitting before) throws InterruptedException {
        Rulings.Matter matter = Outages.outlast(() -> tools.rulings().matter(job.due()));
        if (job.attempts() >= MAX_ATTEMPTS) {
            Outages.outlastRunning(() -> tools.rulings()
                    .fail(
                            job,
                            matter,
                            "it was set aside, since the queue's process died on it or it failed " + MAX_ATTEMPTS
                                    + " times",
                            true));
            return;
        }
        if (before != null && before.job.likeness().equals(job.likeness())) {
            before.ended.await();
        }
        Optional<Judging> known = matter.checks().afresh()
                ? Optional.empty()
                : Outages.outlast(() -> tools.jobs().judgingLike(job));
        try {
            Judging judging = known.isPresent() ? known.get() : judge(matter, before);
            Outages.outlastRunning(() -> conclude(matter, judging));
        } catch (BadInput unusable) {
            Outages.outlastRunning(
                    () -> tools.rulings().fail(job, matter, "a screenshot " + unusable.getMessage(), true));
        }
    }

    private Judging judge(Rulings.Matter matter, @Nullable Sitting before) throws InterruptedException {
        List<View> views = new ArrayList<>();
        List<String> hashes = requireNonNull(matter.run().screenshots());
        for (int index = 0; index < hashes.size(); index++) {
            String hash = hashes.get(index);
            Picture picture = Outages.outlast(() -> tools.screenshots().find(job.project(), hash))
                    .orElseThrow(() -> new BadInput("is not stored in this project."));
            views.addAll(View.of(picture, index + 1, tools.settings().side()));
        }
        ChatModel model = Outages.outlast(() -> tools.catalog()
                .modelOnce(
                        job.project(),
                        job.due().run().batch(),
                        requireNonNull(matter.checks().judge()).model(),
                        this));
        if (before != null) {
            before.entered.await();
        }
        return matter.judge().judge(new Evidence(matter.run(), views), name -> (request, time) -> ask(model, request));
    }

    /** A wait for the lane is no part of a call's time, so each gets a budget of its own. */
    private ChatReply ask(ChatModel model, ChatRequest request) throws ModelFailure, InterruptedException {
        try {
            return model.complete(request, new TimeBudget(tools.settings().timeout()));
        } catch (ModelFailure e) {
            passingTrouble = e.mayPass() ? e.reason() : passingTrouble;
            throw e;
        } catch (TimeoutException e) {
            String cause = "The vision model gave no answer within "
                    + Durations.format(tools.settings().timeout());
            passingTrouble = cause;
            throw new ModelFailure(cause);
        }
    }

    @Override
    public Duration enter() throws ModelFailure, InterruptedException {
        Optional<Duration> time = turnstile.enter(job.id(), entered::countDown);
        if (time.isEmpty()) {
            calledOff = true;
            throw new ModelFailure("it was called off");
        }
        return time.get();
    }

    @Override
    public void leave(Aftermath aftermath) {
        turnstile.leave(aftermath);
    }

    private void conclude(Rulings.Matter matter, Judging judging) {
        if (calledOff) {
            tools.jobs().putBack(job, holder, false, Duration.ZERO);
        } else if (passingTrouble == null) {
            tools.rulings().give(job, matter, judging, false);
        } else if (!putBackForAnotherAttempt()) {
            tools.rulings()
                    .fail(job, matter, "it was set aside after " + MAX_ATTEMPTS + " attempts. " + passingTrouble, true);
        }
    }

    private boolean putBackForAnotherAttempt() {
        boolean another = job.attempts() + 1 < MAX_ATTEMPTS;
        if (another) {
            tools.jobs().putBack(job, holder, true, Duration.ofSeconds(1L << job.attempts()));
        }
        return another;
    }
}
