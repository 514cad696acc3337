package dev.rehearse.core.traces;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Tells a dialogue of a trace's operations, in the order of time. */
final class Playback {
    /** The order of what happens at the same instant, which is common where a clock counts milliseconds. */
    private enum Phase {
        AGENT_STARTS,
        TOOL_ENDS,
        TOOL_STARTS,
        INSTANT_TOOL_ENDS,
        MODEL_STARTS,
        AGENT_ENDS
    }

    private record Moment(long time, Phase phase, Operation of, Runnable action) {}

    private final SpanTree tree;
    private final Dialogue dialogue = new Dialogue();
    private final List<Moment> moments = new ArrayList<>();
    private final Map<Operation, Boolean> delegates = new HashMap<>();

    private Playback(SpanTree tree) {
        this.tree = tree;
    }

    static Dialogue of(SpanTree tree) {
        return of(tree, source -> {});
    }

    /** @param eachStep is told, for each step in order, which span first showed it */
    static Dialogue of(SpanTree tree, Consumer<TraceSpan> eachStep) {
        Playback playback = new Playback(tree);
        tree.all(Operation.Kind.TOOL).forEach(playback::addTool);
        tree.all(Operation.Kind.MODEL).forEach(playback::addModel);
        if (tree.all(Operation.Kind.MODEL).stream()
                .allMatch(model -> Parts.output(model.attributes()).isEmpty())) {
            tree.all(Operation.Kind.AGENT).stream()
                    .filter(agent -> agent.within == null)
                    .forEach(playback::addAgent);
        }
        playback.moments.sort(Comparator.comparingLong(Moment::time).thenComparing(Moment::phase));
        int told = 0;
        for (Moment moment : playback.moments) {
            moment.action().run();
            for (; told < playback.dialogue.steps().size(); told++) {
                eachStep.accept(moment.of().span);
            }
        }
        return playback.dialogue;
    }

    private void addTool(Operation tool) {
        Phase ends = tool.span.end() > tool.span.start() ? Phase.TOOL_ENDS : Phase.INSTANT_TOOL_ENDS;
        moments.add(new Moment(tool.span.start(), Phase.TOOL_STARTS, tool, () -> dialogue.start(tool)));
        moments.add(new Moment(Math.max(tool.span.start(), tool.span.end()), ends, tool, () -> dialogue.end(tool)));
    }

    /** Its output counts from its start, since the model knew of no result that came back later. */
    private void addModel(Operation model) {
        Predicate<Part> kept = servesTool(model) ? part -> !(part instanceof Part.Text) : part -> true;
        moments.add(new Moment(model.span.start(), Phase.MODEL_STARTS, model, () -> {
            dialogue.read(Parts.input(model.attributes()).stream().filter(kept).toList());
            dialogue.write(
                    Parts.output(model.attributes()).stream().filter(kept).toList());
        }));
    }

    /** Where the models' spans hold no content, the agent's own may still tell what it was asked and answered. */
    private void addAgent(Operation agent) {
        moments.add(new Moment(
                agent.span.start(),
                Phase.AGENT_STARTS,
                agent,
                () -> dialogue.read(texts(Parts.input(agent.attributes())))));
        moments.add(new Moment(
                agent.span.end(),
                Phase.AGENT_ENDS,
                agent,
                () -> dialogue.write(texts(Parts.output(agent.attributes())))));
    }

    private static List<Part> texts(List<Part> parts) {
        return parts.stream().filter(Part.Text.class::isInstance).toList();
    }

    /**
     * What a model says inside a tool is not said to the customer. Some frameworks put an agent that a tool runs beside
     * that tool's span, so that only their times tell.
     */
    private boolean servesTool(Operation model) {
        return model.insideTool
                || (model.agent != null && delegates.computeIfAbsent(model.agent, this::runsDuringTool));
    }

    private boolean runsDuringTool(Operation agent) {
        return tree.all(Operation.Kind.TOOL).stream()
                .anyMatch(tool -> tool.span.start() < agent.span.start() && agent.span.end() <= tool.span.end());
    }
}
