package dev.rehearse.judge.evaluate;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.text.Durations;
import dev.rehearse.judge.Examiner;
import dev.rehearse.platform.blob.Screenshots;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.blob.Transcripts;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.evaluation.Evaluation;
import dev.rehearse.platform.evaluation.Questions;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import dev.rehearse.platform.message.TimedIds;
import dev.rehearse.platform.outage.Coalescer;
import dev.rehearse.platform.telemetry.RunStep;
import dev.rehearse.platform.telemetry.RunTraces;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Judges a run while its caller waits. The verdict is in the outbox, on disk, before it is returned. */
@ApplicationScoped
class Evaluations {
    private final Examiner examiner;
    private final Questions questions;
    private final Transcripts transcripts;
    private final Screenshots screenshots;
    private final QueuedAnswers queue;
    private final RunTraces traces;
    private final Coalescer<Outbox.Letter, Boolean> commits;

    Evaluations(
            Examiner examiner,
            Questions questions,
            Transcripts transcripts,
            Screenshots screenshots,
            QueuedAnswers queue,
            RunTraces traces,
            Database database,
            Outbox outbox) {
        this.examiner = examiner;
        this.questions = questions;
        this.transcripts = transcripts;
        this.screenshots = screenshots;
        this.queue = queue;
        this.traces = traces;
        this.commits = new Coalescer<>("evaluate-commits", letters -> {
            database.transact(() -> outbox.add(letters));
            return letter -> true;
        });
    }

    Evaluation evaluate(UUID project, Field body, BooleanSupplier hungUp) throws InterruptedException {
        UUID id = TimedIds.next();
        try (RunStep unused = traces.begin("evaluate", null, () -> id)) {
            return evaluate(project, id, body, hungUp);
        }
    }

    private Evaluation evaluate(UUID project, UUID id, Field body, BooleanSupplier hungUp) throws InterruptedException {
        List<Picture> pictures = Picture.listed(body.get("screenshots")).stream()
                .map(Picture::read)
                .toList();
        Field masked = questions.masked(project, body, "screenshots");
        EvaluateRequest request = new EvaluateRequest(masked);
        Run told = request.run(id);
        Checks checks = questions.checks(project, masked, "evaluate", !pictures.isEmpty());
        Run run = pictures.isEmpty()
                ? told
                : told.toBuilder()
                        .screenshots(pictures.stream()
                                .map(picture -> screenshots.keep(project, id, picture))
                                .toList())
                        .build();
        Transcript transcript = transcripts.pack(project, run);
        Span group = Questions.group(project, checks);
        if (!Examiner.needsSight(checks, run)) {
            return store(
                    group,
                    checks,
                    transcript,
                    examiner.examine(
                            new Examiner.Request(project, Questions.period(), id, checks, run, true, request.cached()),
                            Examiner.Waiting.PLAIN));
        }
        return queue.ask(group, id, request.cached() ? checks : checks.judgedAfresh(), transcript, hungUp)
                .orElseGet(() -> store(
                        group,
                        checks,
                        transcript,
                        new Examiner.Verdict(
                                checks.start(run)
                                        .erred(
                                                Fault.JUDGE,
                                                "judge",
                                                "the GPU queue gave no verdict within "
                                                        + Durations.format(QueuedAnswers.PATIENCE))
                                        .unjudged(checks.criteria())
                                        .result(),
                                null)));
    }

    private Evaluation store(Span group, Checks checks, Transcript transcript, Examiner.Verdict verdict) {
        commits.ask(Outbox.Letter.of(new Message.RunEvaluated(
                new Message.RunJudged(
                        group,
                        checks.name(),
                        BatchInfo.Kind.EVALUATION,
                        transcript.hash(),
                        verdict.result(),
                        checks.criteria(),
                        verdict.judging()),
                transcript)));
        return Evaluation.of(verdict.result(), verdict.judging());
    }
}
