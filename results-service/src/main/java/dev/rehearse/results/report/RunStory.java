package dev.rehearse.results.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.run.Timeline;
import dev.rehearse.results.store.RunStore;
import dev.rehearse.results.store.StoredRun;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run as a person reads it. */
public record RunStory(
        JsonNode run, List<Moment> timeline, List<MergePatch.Change> changes, List<RunStore.Verdict> verdicts) {
    /**
     * Something that was said, a step, or a message within a team.
     *
     * @param speaker of a step, the member of a team that made it
     */
    public record Moment(
            @Nullable String speaker,
            @Nullable String text,
            @Nullable Integer step,
            @Nullable Call call,
            Teamwork.@Nullable Exchange exchange) {}

    static RunStory of(StoredRun stored, List<RunStore.Verdict> verdicts) {
        Run run = stored.run();
        return new RunStory(
                stored.json(),
                run == null
                        ? List.of()
                        : Timeline.of(run).stream().map(RunStory::moment).toList(),
                run == null || run.stateBefore() == null || run.state() == null
                        ? List.of()
                        : MergePatch.changes(run.stateBefore(), run.state(), JsonValues::same),
                verdicts);
    }

    private static Moment moment(Timeline.Event event) {
        return switch (event) {
            case Timeline.Said(boolean byAgent, String text) ->
                new Moment(byAgent ? "agent" : "customer", text, null, null, null);
            case Timeline.PlainText(String text) -> new Moment("transcript", text, null, null, null);
            case Timeline.Step step -> new Moment(step.by(), null, step.number(), step.call(), null);
            case Timeline.InnerTalk(Teamwork.Exchange exchange) -> new Moment(null, null, null, null, exchange);
        };
    }
}
