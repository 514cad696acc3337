package dev.rehearse.judge;

import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.judge.evaluate.QueuedAnswers;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.blob.Transcripts;
import dev.rehearse.platform.evaluation.Questions;
import dev.rehearse.platform.message.Intake;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.telemetry.RunStep;
import dev.rehearse.platform.work.Claim;
import dev.rehearse.platform.work.Job;
import dev.rehearse.platform.work.Worker;
import dev.rehearse.platform.work.Workers;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Takes played runs from Kafka, checks their rules, has the judge score them, and passes the results on. */
@Singleton
@Startup
public class Verdicts {
    private final Intake intake;
    private final Blobs blobs;
    private final Transcripts transcripts;
    private final Examiner examiner;
    private final VerdictCache cache;
    private final Questions questions;
    private final QueuedAnswers answers;
    private final Room room = new Room(Runtime.getRuntime().maxMemory());
    private final Worker worker;

    Verdicts(
            Intake intake,
            Blobs blobs,
            Transcripts transcripts,
            Examiner examiner,
            VerdictCache cache,
            Questions questions,
            QueuedAnswers answers,
            Workers workers) {
        this.questions = questions;
        this.answers = answers;
        this.intake = intake;
        this.blobs = blobs;
        this.transcripts = transcripts;
        this.examiner = examiner;
        this.cache = cache;
        this.worker = workers.start("judge", this::judge);
    }

    @Incoming("judge-in")
    @Blocking
    void receive(ConsumerRecords<String, byte[]> records) throws InterruptedException {
        intake.take(records, deliveries -> {
            worker.accept(
                    deliveries,
                    delivery -> delivery.message() instanceof Message.RunPlayed played
                            ? Job.of(played.run(), played.judgeWidth(), delivery.body())
                            : Stream.empty());
            for (Intake.Delivery delivery : deliveries) {
                if (delivery.message() instanceof Message.ProjectRemoved removed) {
                    cache.removeProject(removed.project());
                } else if (delivery.message() instanceof Message.RunsDeleted deleted) {
                    cache.forget(
                            deleted.project(),
                            Stream.concat(deleted.runs().stream(), deleted.batches().stream())
                                    .toList());
                } else if (delivery.message() instanceof Message.ScreenshotsJudged judged) {
                    answers.receive(judged);
                }
            }
        });
    }

    private Message judge(Claim claim) throws InterruptedException {
        Job job = claim.job();
        Message.RunPlayed played = (Message.RunPlayed) Json.read(job.message(), Message.class);
        RunStep.isAbout(played.id());
        Transcripts.Fetched fetched = Outages.outlast(() -> transcripts.fetch(job.project(), played.transcript()));
        return room.holding(fetched.unreadBytes(), () -> judge(claim, played, fetched.transcript()));
    }

    private Message judge(Claim claim, Message.RunPlayed played, Transcript transcript) throws InterruptedException {
        Job job = claim.job();
        Checks checks = Outages.outlast(() -> blobs.read(job.project(), played.checks(), Checks.class));
        Run run = Outages.outlast(() -> transcripts.unpack(job.project(), transcript))
                .storedAs(played.id(), played.at());
        if (played.sampled() && Examiner.needsSight(checks, run) && !claim.cancelled()) {
            // The job ends here, so its wait for a GPU holds no slot.
            String seeing = Outages.outlast(() -> blobs.put(job.project(), Json.bytes(questions.seeing(checks))));
            return new Message.ScreenshotsDue(
                    job.run(),
                    played.id(),
                    played.kind(),
                    played.suite(),
                    seeing,
                    played.at(),
                    played.transcript(),
                    false,
                    null);
        }
        Examiner.Verdict verdict = examiner.examine(
                new Examiner.Request(
                        job.project(), job.batch(), job.batch(), checks, run, played.sampled(), !checks.afresh()),
                new AsJob(claim));
        return new Message.RunJudged(
                job.run(),
                played.suite(),
                played.kind(),
                played.transcript().hash(),
                verdict.result(),
                checks.criteria(),
                verdict.judging());
    }

    private record AsJob(Claim claim) implements Examiner.Waiting {
        @Override
        public <T> T forPlatform(Supplier<T> lookup) throws InterruptedException {
            return Outages.outlast(lookup);
        }

        @Override
        public Judging forJudge(Claim.Work<Judging> judging) throws InterruptedException {
            return claim.interruptibly(judging);
        }
    }
}
