package dev.rehearse.simulation;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Setup;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.blob.Screenshots;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.blob.Transcripts;
import dev.rehearse.platform.message.Intake;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.work.Claim;
import dev.rehearse.platform.work.Job;
import dev.rehearse.platform.work.Worker;
import dev.rehearse.platform.work.Workers;
import dev.rehearse.simulation.traces.TraceRetention;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Takes due runs from Kafka, plays them, and passes the transcripts on. */
@Singleton
@Startup
public class Simulation {
    private final Intake intake;
    private final Blobs blobs;
    private final Transcripts transcripts;
    private final CurrentMasks masks;
    private final TraceRetention traces;
    private final Casting casting;
    private final Screenshots screenshots;
    private final Worker worker;
    private final Worker sandboxWorker;

    Simulation(
            Intake intake,
            Blobs blobs,
            Transcripts transcripts,
            CurrentMasks masks,
            TraceRetention traces,
            Casting casting,
            Screenshots screenshots,
            Settings settings,
            Workers workers) {
        this.screenshots = screenshots;
        this.casting = casting;
        this.intake = intake;
        this.blobs = blobs;
        this.transcripts = transcripts;
        this.masks = masks;
        this.traces = traces;
        this.worker = workers.start("simulation", this::play);
        Settings.Sandbox sandbox = settings.sandbox();
        this.sandboxWorker = workers.start(
                "sandbox",
                new Worker.Offer(
                        sandbox.slots().orElse(2 * Runtime.getRuntime().availableProcessors()), !sandbox.enabled()),
                this::play);
    }

    @Incoming("simulation-in")
    @Blocking
    void receive(ConsumerRecords<String, byte[]> records) throws InterruptedException {
        intake.take(records, this::store);
    }

    private void store(List<Intake.Delivery> deliveries) {
        worker.accept(deliveries, delivery -> jobs(delivery, false));
        sandboxWorker.accept(deliveries, delivery -> jobs(delivery, true));
        for (Intake.Delivery delivery : deliveries) {
            if (delivery.message() instanceof Message.ProjectRemoved removed) {
                traces.removeProject(removed.project());
            }
        }
    }

    private static Stream<Job> jobs(Intake.Delivery delivery, boolean sandboxed) {
        return delivery.message() instanceof Message.RunsDue due && due.sandboxed() == sandboxed
                ? Job.of(due.runs(), due.playWidth(), delivery.body())
                : Stream.empty();
    }

    private Message play(Claim claim) throws InterruptedException {
        Job job = claim.job();
        Message.RunsDue due = (Message.RunsDue) Json.read(job.message(), Message.class);
        Suite suite = Outages.outlast(() -> blobs.read(job.project(), due.plan(), Suite.class));
        Run run = masked(job, suite, withPicturesKept(job, casting.play(claim, suite)));
        Run named = suite.agents().size() == 1
                ? run
                : run.toBuilder()
                        .setup(new Setup(suite.caseOf(job.index()).variant(), null, List.of()))
                        .build();
        Transcript transcript =
                Outages.outlast(() -> transcripts.pack(job.project(), named, due.base(), suite.state()));
        return new Message.RunPlayed(
                job.run(),
                UUID.fromString(run.id()),
                suite.name(),
                BatchInfo.Kind.RUN,
                due.checks(),
                due.judgeWidth(),
                true,
                Instant.now(),
                transcript);
    }

    private Run withPicturesKept(Job job, Run run) throws InterruptedException {
        List<String> taken = run.screenshots();
        return taken == null
                ? run
                : run.toBuilder()
                        .screenshots(Outages.outlast(() -> taken.stream()
                                .map(picture -> screenshots.keep(
                                        job.project(), UUID.fromString(run.id()), Picture.of(Picture.bytes(picture))))
                                .toList()))
                        .build();
    }

    /** A suite is masked when it is read, but a team's own agent, double or repository may bring in real people's data. */
    private Run masked(Job job, Suite suite, Run run) throws InterruptedException {
        boolean fromOutside = suite.client() != null
                || suite.sandbox() != null
                || suite.agent() instanceof Agent.Http
                || suite.tools().stream().anyMatch(tool -> tool.backedBy() != null);
        if (!fromOutside) {
            return run;
        }
        return Outages.outlast(() -> masks.of(job.project())).mask(run, Run.class);
    }
}
