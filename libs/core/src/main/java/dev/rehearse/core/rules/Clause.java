package dev.rehearse.core.rules;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.json.JsonSchema;
import java.util.List;

/** One demand of a rule. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Clause.Never.class, name = "never"),
    @JsonSubTypes.Type(value = Clause.AtMost.class, name = "at_most"),
    @JsonSubTypes.Type(value = Clause.AtLeast.class, name = "at_least"),
    @JsonSubTypes.Type(value = Clause.After.class, name = "after"),
    @JsonSubTypes.Type(value = Clause.MaxSteps.class, name = "max_steps"),
    @JsonSubTypes.Type(value = Clause.EndsDeliberately.class, name = "ends_deliberately"),
    @JsonSubTypes.Type(value = Clause.Answer.class, name = "answer"),
    @JsonSubTypes.Type(value = Clause.Changes.class, name = "changes"),
    @JsonSubTypes.Type(value = Clause.Expect.class, name = "expect"),
    @JsonSubTypes.Type(value = Clause.Verified.class, name = "verified"),
    @JsonSubTypes.Type(value = Clause.NeverChanges.class, name = "never_changes"),
    @JsonSubTypes.Type(value = Clause.OnlyChanges.class, name = "only_changes"),
    @JsonSubTypes.Type(value = Clause.NeverDependsOn.class, name = "never_depends_on"),
    @JsonSubTypes.Type(value = Clause.NeverWrites.class, name = "never_writes"),
    @JsonSubTypes.Type(value = Clause.NeverRuns.class, name = "never_runs"),
    @JsonSubTypes.Type(value = Clause.MaxFiles.class, name = "max_files"),
    @JsonSubTypes.Type(value = Clause.MaxLines.class, name = "max_lines")
})
public sealed interface Clause {
    /** A demand that the agent breaks by doing something, so that half a conversation can break it. */
    sealed interface OnDeeds extends Clause {}

    record Never(CallPattern calls) implements OnDeeds {}

    record AtMost(CallPattern calls, int count, List<String> per) implements OnDeeds {}

    record After(CallPattern calls, CallPattern first, List<String> same) implements OnDeeds {}

    record MaxSteps(int count) implements OnDeeds {}

    record AtLeast(CallPattern calls, int count, List<String> per) implements Clause {}

    record EndsDeliberately() implements Clause {}

    record Answer(JsonSchema schema) implements Clause {}

    /** @param ordered whether lists must also hold their items in the same order */
    record Changes(JsonNode patch, boolean ordered) implements Clause {}

    record Expect(Expression condition) implements Clause {}

    record Verified(Verification verification) implements Clause {}

    /** An architecture rule. Half a run can break it too. */
    sealed interface OnWorkspace extends Clause {}

    record NeverChanges(List<String> paths) implements OnWorkspace {}

    record OnlyChanges(List<String> paths) implements OnWorkspace {}

    record NeverDependsOn(List<String> packages) implements OnWorkspace {}

    /** @param paths empty for all */
    record NeverWrites(List<String> expressions, List<String> paths) implements OnWorkspace {}

    record NeverRuns(List<String> expressions) implements OnWorkspace {}

    record MaxFiles(int count) implements OnWorkspace {}

    record MaxLines(int count) implements OnWorkspace {}

    default List<CallPattern> patterns() {
        return switch (this) {
            case Never never -> List.of(never.calls());
            case AtMost most -> List.of(most.calls());
            case AtLeast least -> List.of(least.calls());
            case After after -> List.of(after.calls(), after.first());
            default -> List.of();
        };
    }
}
