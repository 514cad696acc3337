package dev.rehearse.platform.message;

import dev.rehearse.platform.Settings;
import dev.rehearse.platform.db.Migrations;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;

/** Where each message goes. Missing topics are made at start. */
@Singleton
public class Topics {
    static final String BATCHES = "batches";
    static final String DUE = "runs.due";
    static final String PLAYED = "runs.played";
    static final String RECORDED = "runs.recorded";
    static final String JUDGED = "runs.judged";
    static final String SCREENSHOTS_DUE = "screenshots.due";
    static final String SCREENSHOTS_JUDGED = "screenshots.judged";

    record Address(UUID project, String topic, String key) {
        static Address ofBatches(UUID project) {
            return new Address(project, BATCHES, project.toString());
        }

        static Address of(String topic, Span runs) {
            return new Address(runs.project(), topic, runs.key());
        }
    }

    static Address of(Message message) {
        return switch (message) {
            case Message.BatchStarted started -> Address.ofBatches(started.project());
            case Message.BatchCancelled cancelled -> Address.ofBatches(cancelled.project());
            case Message.BatchFinished finished -> Address.ofBatches(finished.project());
            case Message.ProjectRemoved removed -> Address.ofBatches(removed.project());
            case Message.ProjectRestored restored -> Address.ofBatches(restored.project());
            case Message.Ping ping -> Address.ofBatches(ping.id());
            case Message.ScheduleChanged changed -> Address.ofBatches(changed.project());
            case Message.RunsLost lost -> Address.ofBatches(lost.runs().project());
            case Message.RunsDeleted deleted -> Address.ofBatches(deleted.project());
            case Message.RunsDue due -> Address.of(DUE, due.runs());
            case Message.RunPlayed played -> Address.of(PLAYED, played.run());
            case Message.RunRecorded recorded -> new Address(recorded.project(), RECORDED, recorded.traceId());
            case Message.RunJudged judged -> Address.of(JUDGED, judged.run());
            case Message.RunEvaluated run ->
                new Address(
                        run.verdict().run().project(),
                        JUDGED,
                        run.verdict().result().id());
            // What calls a run off has the same key, and so comes after it.
            case Message.ScreenshotsDue due ->
                due.awaited()
                        ? new Address(
                                due.run().project(),
                                SCREENSHOTS_DUE,
                                due.run().project().toString())
                        : Address.of(SCREENSHOTS_DUE, due.run());
            case Message.ScreenshotsUnwanted unwanted ->
                new Address(
                        unwanted.project(), SCREENSHOTS_DUE, unwanted.project().toString());
            case Message.ScreenshotsJudged judged ->
                new Address(judged.project(), SCREENSHOTS_JUDGED, judged.id().toString());
            case Message.Oversized pointer ->
                throw new IllegalArgumentException("It goes where the message that it stands for would");
        };
    }

    void create(
            @Observes @Priority(Migrations.PRIORITY + 1) StartupEvent event,
            Settings settings,
            @Identifier("default-kafka-broker") Map<String, Object> kafka)
            throws InterruptedException, ExecutionException {
        Map<String, Object> config = new HashMap<>(kafka);
        config.keySet().retainAll(AdminClientConfig.configNames());
        try (Admin admin = Admin.create(config)) {
            Set<String> existing = admin.listTopics().names().get();
            List<NewTopic> missing = Stream.of(
                            BATCHES, DUE, PLAYED, RECORDED, JUDGED, SCREENSHOTS_DUE, SCREENSHOTS_JUDGED)
                    .filter(topic -> !existing.contains(topic))
                    .map(topic -> new NewTopic(topic, Optional.of(settings.partitions()), Optional.empty()))
                    .toList();
            admin.createTopics(missing).all().get();
        } catch (ExecutionException e) {
            // Another service, starting at the same moment, may have been first.
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }
}
