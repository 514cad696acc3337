package dev.rehearse.gpu.queue;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.text.Words;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.blob.Transcripts;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.evaluation.Evaluation;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.verdict.Judge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives a job its one verdict, which is stored together with the messages that tell of it. */
@Singleton
public class Rulings {
    /** What a job is about. */
    public record Matter(Checks checks, Run run) {
        public Judge judge() {
            return Judge.seeing(requireNonNull(checks.judge()), checks.criteria(), checks.judgeTime());
        }
    }

    private final Database database;
    private final Outbox outbox;
    private final Blobs blobs;
    private final Transcripts transcripts;
    private final Jobs jobs;
    private final MeterRegistry meters;

    Rulings(Database database, Outbox outbox, Blobs blobs, Transcripts transcripts, Jobs jobs, MeterRegistry meters) {
        this.database = database;
        this.outbox = outbox;
        this.blobs = blobs;
        this.transcripts = transcripts;
        this.jobs = jobs;
        this.meters = meters;
    }

    public Matter matter(Message.ScreenshotsDue due) {
        UUID project = due.run().project();
        return new Matter(
                blobs.read(project, due.checks(), Checks.class),
                transcripts.unpack(project, due.transcript()).storedAs(due.id(), due.at()));
    }

    /** @param setAside whether its attempts are spent */
    public void give(Job job, Matter matter, Judging judging, boolean setAside) {
        Result result = matter.checks()
                .start(matter.run())
                .judged(matter.checks().criteria(), judging)
                .result();
        store(
                job,
                matter,
                result,
                judging.against(job.due().baseline()),
                judging.error() == null && !judging.cached() ? judging : null,
                setAside);
    }

    public void fail(Job job, Matter matter, String cause, boolean setAside) {
        give(
                job,
                matter,
                unseen(requireNonNull(matter.checks().judge()).model().toString(), cause, List.of()),
                setAside);
    }

    /** For a job whose own run cannot be read. */
    public void lose(Job job, String cause) {
        Matter bare = new Matter(
                Checks.none(job.due().suite()),
                Run.builder("").build().storedAs(job.due().id(), job.due().at()));
        store(
                job,
                bare,
                bare.checks()
                        .start(bare.run())
                        .erred(Fault.PLATFORM, "run", cause)
                        .result(),
                null,
                null,
                true);
    }

    public void cancel(Job job) {
        Matter matter = matter(job.due());
        store(job, matter, matter.checks().cancelled(matter.run()), null, null, false);
    }

    /** A person has approved these very pixels. */
    void passUnseen(Job job, Matter matter) {
        Judging judging = unseen(
                        "baseline", null, List.of("every pixel equals the approved baseline's, so no model was asked"))
                .against(job.due().baseline());
        store(
                job,
                matter,
                matter.checks()
                        .start(matter.run())
                        .approved(matter.checks().criteria())
                        .result(),
                judging,
                null,
                false);
    }

    private static Judging unseen(String model, @Nullable String error, List<String> notes) {
        return new Judging(model, "", Map.of(), error, Usage.NONE, notes, List.of(), List.of(), false, null);
    }

    private void store(
            Job job,
            Matter matter,
            Result result,
            @Nullable Judging judging,
            @Nullable Judging reusable,
            boolean setAside) {
        Message.ScreenshotsDue due = job.due();
        Evaluation answer = Evaluation.of(result, judging);
        Message.RunJudged verdict = new Message.RunJudged(
                due.run(),
                due.suite(),
                due.kind(),
                due.transcript().hash(),
                result,
                matter.checks().criteria(),
                judging);
        database.transact(() -> {
            if (jobs.finish(job, answer, reusable, setAside)) {
                outbox.add(
                        due.kind() == BatchInfo.Kind.EVALUATION
                                ? new Message.RunEvaluated(verdict, due.transcript())
                                : verdict);
                if (due.awaited()) {
                    outbox.add(new Message.ScreenshotsJudged(job.project(), due.id(), answer));
                }
                meters.counter("rehearse.screenshots", "outcome", Words.name(result.outcome()))
                        .increment();
            }
        });
    }
}
