package dev.rehearse.platform.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Result;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.evaluation.Evaluation;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the services tell each other. Any message may arrive twice, and topics have no order between them. A change
 * that an older reader would misread gets a new type name.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Message.BatchStarted.class, name = "batch_started.v1"),
    @JsonSubTypes.Type(value = Message.BatchCancelled.class, name = "batch_cancelled.v1"),
    @JsonSubTypes.Type(value = Message.BatchFinished.class, name = "batch_finished.v1"),
    @JsonSubTypes.Type(value = Message.ScheduleChanged.class, name = "schedule_changed.v1"),
    @JsonSubTypes.Type(value = Message.ProjectRemoved.class, name = "project_removed.v1"),
    @JsonSubTypes.Type(value = Message.RunsDue.class, name = "runs_due.v1"),
    @JsonSubTypes.Type(value = Message.RunPlayed.class, name = "run_played.v1"),
    @JsonSubTypes.Type(value = Message.RunRecorded.class, name = "run_recorded.v1"),
    @JsonSubTypes.Type(value = Message.RunJudged.class, name = "run_judged.v1"),
    @JsonSubTypes.Type(value = Message.ScreenshotsDue.class, name = "screenshots_due.v1"),
    @JsonSubTypes.Type(value = Message.ScreenshotsUnwanted.class, name = "screenshots_unwanted.v1"),
    @JsonSubTypes.Type(value = Message.ScreenshotsJudged.class, name = "screenshots_judged.v1"),
    @JsonSubTypes.Type(value = Message.Oversized.class, name = "oversized.v1"),
    @JsonSubTypes.Type(value = Message.RunEvaluated.class, name = "run_evaluated.v1"),
    @JsonSubTypes.Type(value = Message.RunsDeleted.class, name = "runs_deleted.v1"),
    @JsonSubTypes.Type(value = Message.RunsLost.class, name = "runs_lost.v1"),
    @JsonSubTypes.Type(value = Message.ProjectRestored.class, name = "project_restored.v1"),
    @JsonSubTypes.Type(value = Message.Ping.class, name = "ping.v1")
})
public sealed interface Message {
    /** @param retry asks for a further attempt, once it is given the run. Null for a batch without retries */
    record BatchStarted(
            UUID project, BatchInfo info, @Nullable RunsDue retry) implements Message {
        public BatchStarted(UUID project, BatchInfo info) {
            this(project, info, null);
        }
    }

    record BatchCancelled(UUID project, UUID batch) implements Message {}

    record BatchFinished(UUID project, UUID batch) implements Message {}

    /**
     * A set's schedule was saved, paused or removed, or its time came. Of two for one set, the later {@code at} holds.
     *
     * @param next when it is due; null if it never is
     * @param batch the one that it started just now
     * @param problem why it started none, or started late, although it was due
     */
    record ScheduleChanged(
            UUID project,
            String suite,
            Instant at,
            @Nullable Instant next,
            @Nullable UUID batch,
            @Nullable String problem)
            implements Message {}

    record ProjectRemoved(UUID project) implements Message {}

    /**
     * The database was restored, so the batches that started before this time are to be ended.
     *
     * @param unfinished those that the scheduler has not heard the end of
     */
    record ProjectRestored(UUID project, Instant before, List<BatchInfo> unfinished) implements Message {}

    /** Only its sender looks for it, to see that Kafka works. */
    record Ping(UUID id) implements Message {}

    /**
     * @param plan the blob of the suite as it is played
     * @param base the blob of what its runs have in common
     * @param playWidth how many calls its agent and customer may have under way, as is judgeWidth for its judge
     */
    record RunsDue(Span runs, String plan, String checks, String base, int playWidth, int judgeWidth, boolean sandboxed)
            implements Message {
        public RunsDue of(Span others) {
            return new RunsDue(others, plan, checks, base, playWidth, judgeWidth, sandboxed);
        }
    }

    /**
     * A run that needs a verdict, whether it was just played or has been stored for long.
     *
     * @param checks the blob of what it is checked against
     * @param sampled whether the judge is to score it
     * @param at stands in for the start of a run that records none
     */
    record RunPlayed(
            Span run,
            UUID id,
            String suite,
            BatchInfo.Kind kind,
            String checks,
            int judgeWidth,
            boolean sampled,
            Instant at,
            Transcript transcript)
            implements Message {}

    /** A run that was assembled from a trace. A later revision, from 1 up, supersedes the earlier ones. */
    record RunRecorded(UUID project, String suite, String traceId, int revision, Transcript transcript)
            implements Message {}

    /** @param transcript the hash of the transcript that was judged; null for a run that was lost */
    record RunJudged(
            Span run,
            String suite,
            BatchInfo.Kind kind,
            @Nullable String transcript,
            Result result,
            List<Criterion> schema,
            @Nullable Judging judging)
            implements Message {
        public RunJudged with(Result other) {
            return new RunJudged(run, suite, kind, transcript, other, schema, judging);
        }
    }

    /**
     * A run whose judge must see its screenshots.
     *
     * @param checks the blob of what it is checked against
     * @param awaited whether a call to evaluate waits for {@link ScreenshotsJudged}
     */
    record ScreenshotsDue(
            Span run,
            UUID id,
            BatchInfo.Kind kind,
            String suite,
            String checks,
            Instant at,
            Transcript transcript,
            boolean awaited,
            Judging.@Nullable Baseline baseline)
            implements Message {}

    /** The call to evaluate that waited for this run has ended. */
    record ScreenshotsUnwanted(UUID project, UUID id) implements Message {}

    record ScreenshotsJudged(UUID project, UUID id, Evaluation answer) implements Message {}

    /** Stands on a topic for a message that is too large for Kafka. No service sees it, only the message in the blob. */
    record Oversized(UUID project, String blob) implements Message {}

    /** A run that was judged on request. It is of no batch: its span only groups the runs that share a suite and a schema. */
    record RunEvaluated(RunJudged verdict, Transcript transcript) implements Message {}

    /** @param batches those that had checked them */
    record RunsDeleted(UUID project, List<UUID> runs, List<UUID> batches) implements Message {}

    /** The platform gave up on these runs. Those that have no result get an error. */
    record RunsLost(Span runs, String cause) implements Message {}
}
