package dev.rehearse.core.traces;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The spans that a deployed agent sent for one conversation, in which each turn was given a parent span of its own. */
public final class TracedTurns {
    private final List<String> turns;
    private final List<TraceSpan> spans;
    private final Map<String, List<TraceSpan>> children;
    private final Map<String, Integer> turnOfSpan = new HashMap<>();

    /** The spans that descend from a turn, with the outermost ones made roots. */
    private final List<TraceSpan> below = new ArrayList<>();

    /** @param turns the id of the parent span that went with each turn */
    public TracedTurns(List<String> turns, List<TraceSpan> spans) {
        this.turns = turns;
        this.spans = spans;
        this.children = spans.stream().collect(Collectors.groupingBy(span -> requireNonNullElse(span.parentId(), "")));
        descend();
    }

    /** What shows that more spans are still to come. */
    public Optional<String> gap() {
        if (spans.isEmpty()) {
            return Optional.of(
                    "no span came with the trace id that was sent. The agent must continue the traceparent header, and export over OTLP/HTTP to /api/v1/otlp with an editor's key of this project");
        }
        for (int turn = 0; turn < turns.size(); turn++) {
            if (!children.containsKey(turns.get(turn))) {
                return Optional.of("the outermost span of turn " + (turn + 1) + " did not come");
            }
        }
        return below.size() < spans.size() ? Optional.of("the parent of a span is missing") : Optional.empty();
    }

    /** Why calls may have been made that the spans do not show, if they may. */
    public Optional<String> blindness() {
        SpanTree tree = new SpanTree(below);
        return gap().or(() -> Blindness.of(tree, Playback.of(tree).steps()));
    }

    /** The calls of each turn. A model's input repeats earlier turns, so a call counts for the turn that first showed it. */
    public List<List<Call>> calls() {
        int[] counts = new int[turns.size()];
        List<Call> all = Playback.of(
                        new SpanTree(below), span -> counts[requireNonNull(turnOfSpan.get(span.spanId()))]++)
                .steps()
                .stream()
                .map(Step::call)
                .toList();
        List<List<Call>> byTurn = new ArrayList<>();
        int from = 0;
        for (int count : counts) {
            byTurn.add(all.subList(from, from + count));
            from += count;
        }
        return byTurn;
    }

    public Optional<Usage> usage() {
        return TraceUsage.of(new SpanTree(spans));
    }

    private void descend() {
        for (int turn = 0; turn < turns.size(); turn++) {
            turnOfSpan.put(turns.get(turn), turn);
        }
        int index = 0;
        for (int turn = 0; turn < turns.size(); turn++) {
            children.getOrDefault(turns.get(turn), List.of()).forEach(top -> below.add(top.asRoot()));
            for (; index < below.size(); index++) {
                String id = below.get(index).spanId();
                if (turnOfSpan.putIfAbsent(id, turn) == null) {
                    below.addAll(children.getOrDefault(id, List.of()));
                }
            }
        }
    }
}
