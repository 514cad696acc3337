package dev.rehearse.verdict;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.run.Timeline;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as the judge reads it, as lines of JSON. */
public final class Evidence {
    /** The length at which nothing is shortened. */
    static final int WHOLE = Integer.MAX_VALUE;

    /** A longer record is written again when it is needed, since many runs wait for a model at once. */
    private static final int LONGEST_KEPT = 1 << 18;

    private static final String TO_AGENT = "to_agent";

    final Run run;
    final List<View> views;
    final SandboxEvidence sandbox;
    private final List<ObjectNode> changes;
    private @Nullable String kept;

    public Evidence(Run run) {
        this(run, List.of());
    }

    /** @param views of its screenshots */
    public Evidence(Run run, List<View> views) {
        this.run = run;
        this.views = views;
        this.sandbox = new SandboxEvidence(run.sandbox());
        this.changes = run.stateBefore() == null || run.state() == null
                ? List.of()
                : MergePatch.changes(run.stateBefore(), run.state(), JsonValues::same).stream()
                        .map(Evidence::change)
                        .toList();
    }

    String whole() {
        if (kept != null) {
            return kept;
        }
        String whole = Lines.of(Stream.of(conversation(WHOLE), changes(WHOLE), sandbox.diff(WHOLE), world(), closing())
                .flatMap(List::stream)
                .toList());
        kept = whole.length() <= LONGEST_KEPT ? whole : null;
        return whole;
    }

    /** @param longestValue to which arguments and results are shortened. What was said never is. */
    List<ObjectNode> conversation(int longestValue) {
        List<ObjectNode> lines = Timeline.of(run).stream()
                .map(event -> switch (event) {
                    case Timeline.Said(boolean byAgent, String text) ->
                        Json.object().put(byAgent ? "agent" : run.sandbox() == null ? "customer" : TO_AGENT, text);
                    case Timeline.PlainText(String text) -> Json.object().put("transcript", text);
                    case Timeline.Step step -> step(step, longestValue);
                    case Timeline.InnerTalk(Teamwork.Exchange exchange) -> innerTalk(exchange, longestValue);
                })
                .toList();
        // A sandbox has no customer: the agent gets its goal, and perhaps further messages from its own program.
        lines.stream()
                .filter(line -> line.has(TO_AGENT))
                .findFirst()
                .ifPresent(first -> first.set("goal", first.remove(TO_AGENT)));
        return lines;
    }

    /** What came of the run: the verification's results, and what changed in the state and in the workspace. */
    List<ObjectNode> changes(int longestValue) {
        return Stream.of(sandbox.verification(longestValue), stateChanges(longestValue), sandbox.files(longestValue))
                .flatMap(Function.identity())
                .toList();
    }

    private Stream<ObjectNode> stateChanges(int longestValue) {
        return changes.stream().map(change -> {
            ObjectNode line = Json.object();
            change.forEachEntry((key, value) ->
                    line.set(key, key.equals("changed") ? value : Lines.shortened(value, longestValue)));
            return line;
        });
    }

    /** The state and the page that the run left. */
    List<ObjectNode> world() {
        List<ObjectNode> lines = new ArrayList<>();
        if (hasState()) {
            lines.add(Json.object().set("state", run.state()));
        }
        if (run.page() != null) {
            lines.add(Json.object().put("page", run.page()));
        }
        return lines;
    }

    boolean hasState() {
        return run.state() != null && !(run.state().isObject() && run.state().isEmpty());
    }

    /** What was not recorded, lest it be taken for what did not happen, and how the run ended. */
    List<ObjectNode> closing() {
        if (run.screenshots() != null && run.messages().isEmpty() && run.steps().isEmpty()) {
            return List.of(Json.object().put("record", "only the screenshots"));
        }
        List<ObjectNode> lines = new ArrayList<>(sandbox.gaps());
        if (run.callsUnseen()) {
            lines.add(Json.object().put("step", "unknown: the agent's tool calls were not recorded"));
        }
        if (run.state() == null) {
            lines.add(Json.object().put("changed", "unknown: the state was not recorded"));
        } else if (hasState() && run.state().equals(run.stateBefore())) {
            lines.add(Json.object().put("changed", "nothing"));
        }
        lines.add(Json.object().put("ended_by", Words.name(run.ended())));
        return lines;
    }

    private static ObjectNode innerTalk(Teamwork.Exchange exchange, int longestValue) {
        ObjectNode line = Json.object()
                .put("inner_talk_from", exchange.from())
                .put("to", exchange.to())
                .put("text", exchange.text());
        if (exchange.proposal() != null) {
            line.set("proposal", Lines.shortened(exchange.proposal(), longestValue));
        }
        return exchange.refused() == null ? line : line.put("not_delivered", exchange.refused());
    }

    private static ObjectNode step(Timeline.Step step, int longestValue) {
        Call call = step.call();
        ObjectNode line = Json.object().put("step", step.number());
        if (step.by() != null) {
            line.put("by", step.by());
        }
        line.put("tool", call.tool()).put("ok", call.ok());
        line.set("args", Lines.shortened(call.args(), longestValue));
        return line.set("result", Lines.shortened(call.result(), longestValue));
    }

    private static ObjectNode change(MergePatch.Change change) {
        ObjectNode line = Json.object().put("changed", change.path());
        if (change.before() instanceof ArrayNode before && change.after() instanceof ArrayNode after) {
            // Shortening two long lists could hide the one item in which they differ.
            // By key, since the hashes of similar objects collide so often that looking them up takes quadratic time.
            List<String> keysBefore = before.valueStream().map(JsonValues::key).toList();
            List<String> keysAfter = after.valueStream().map(JsonValues::key).toList();
            ArrayNode removed = missing(before, keysBefore, keysAfter);
            ArrayNode added = missing(after, keysAfter, keysBefore);
            if (!removed.isEmpty() || !added.isEmpty()) {
                line.set("removed", removed);
                return line.set("added", added);
            }
        }
        line.set("from", change.before());
        return line.set("to", change.after());
    }

    private static ArrayNode missing(ArrayNode items, List<String> keys, List<String> from) {
        Map<String, Integer> unmatched = new HashMap<>();
        from.forEach(key -> unmatched.merge(key, 1, Integer::sum));
        ArrayNode missing = Json.array();
        for (int index = 0; index < keys.size(); index++) {
            if (unmatched.merge(keys.get(index), -1, Integer::sum) < 0) {
                missing.add(items.get(index));
            }
        }
        return missing;
    }
}
