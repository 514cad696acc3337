package dev.rehearse.core.cost;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Case;
import dev.rehearse.core.suite.Suite;
import java.util.ArrayList;
import java.util.List;

/** Guesses what a run uses from the sizes of its texts. */
final class Sizing {
    /** Lengths are in tokens. */
    private record Guess(
            int charactersPerToken,
            int addedTurns,
            int callsPerTurn,
            int reply,
            int line,
            int toolResult,
            int score,
            int sandboxCalls,
            int sandboxResult) {}

    private static final Guess LOW = new Guess(5, 1, 1, 15, 10, 0, 20, 3, 50);
    private static final Guess HIGH = new Guess(3, 8, 3, 300, 60, 200, 250, 40, 1500);

    private static final int CUSTOMER_INSTRUCTIONS = 70;
    private static final int JUDGE_INSTRUCTIONS = 300;

    private final Suite suite;
    private final long preamble;
    private final long rubric;
    private final long state;

    Sizing(Suite suite) {
        this.suite = suite;
        this.preamble = suite.agent().prompt().length()
                + suite.agent().documents().stream()
                        .mapToLong(document -> document.text().length())
                        .sum()
                + suite.tools().stream()
                        .mapToLong(tool -> tool.name().length()
                                + requireNonNullElse(tool.description(), "").length()
                                + Json.text(tool.parameters().definition()).length())
                        .sum();
        this.rubric = (long) Json.text(suite.criteria()).length()
                + (suite.judge() == null
                        ? 0
                        : requireNonNullElse(suite.judge().guidance(), "").length());
        this.state = Json.text(suite.state()).length();
    }

    String assumptions() {
        return general()
                + (suite.sandbox() == null
                        ? ""
                        : "; a goal in a sandbox takes %d to %d calls, with results of %d to %d tokens"
                                .formatted(
                                        LOW.sandboxCalls(),
                                        HIGH.sandboxCalls(),
                                        LOW.sandboxResult(),
                                        HIGH.sandboxResult()))
                + (members() == 1 ? "" : "; in a team, from only the lead to every member works as much as one agent");
    }

    private static String general() {
        return "a token is %d to %d characters; a simulated customer adds %d to %d turns; an agent with tools is called %d to %d times a turn; its replies are %d to %d tokens, and tool results up to %d; a score is %d to %d tokens; nothing is cached or asked again, and no model reasons"
                .formatted(
                        HIGH.charactersPerToken(),
                        LOW.charactersPerToken(),
                        LOW.addedTurns(),
                        HIGH.addedTurns(),
                        LOW.callsPerTurn(),
                        HIGH.callsPerTurn(),
                        LOW.reply(),
                        HIGH.reply(),
                        HIGH.toolResult(),
                        LOW.score(),
                        HIGH.score());
    }

    /** For one run. */
    Bounds of(ModelRole role, Case played) {
        return new Bounds(usage(role, played, LOW), usage(role, played, HIGH))
                .times(1, role == ModelRole.AGENT ? members() : 1);
    }

    private int members() {
        return suite.agent() instanceof Agent.Team team ? team.members().size() : 1;
    }

    private Usage usage(ModelRole role, Case played, Guess guess) {
        int perToken = guess.charactersPerToken();
        boolean sandboxed = suite.sandbox() != null;
        boolean simulated = ModelRole.CUSTOMER.takesPartIn(suite, played);
        List<String> lines = new ArrayList<>(sandboxed ? List.of(requireNonNull(played.goal())) : played.says());
        if (!simulated && played.thread() != null) {
            lines.addAll(played.thread().customerLines());
        }
        int turnsLeft = requireNonNullElse(suite.customer().turns(), Integer.MAX_VALUE) - lines.size();
        long added = simulated
                ? Math.clamp(
                        turnsLeft,
                        0,
                        Math.min(guess.addedTurns(), suite.limits().turns()))
                : 0;
        long turns = lines.size() + added;
        long calls = sandboxed
                ? Math.min(guess.sandboxCalls(), suite.limits().calls())
                : turns * (suite.tools().isEmpty() ? 1 : guess.callsPerTurn());
        long said = lines.stream().mapToLong(String::length).sum() / perToken + added * guess.line();
        long transcript = said
                + calls * guess.reply()
                + (calls - turns) * (sandboxed ? guess.sandboxResult() : guess.toolResult());
        // Each call sends the conversation so far, which on average is half of it.
        return switch (role) {
            case AGENT ->
                tokens(
                        calls * preamble / perToken + said + Math.max(0, calls - 1) * transcript / 2,
                        calls * guess.reply());
            case CUSTOMER ->
                tokens(
                        added
                                * (CUSTOMER_INSTRUCTIONS
                                        + briefing(played) / perToken
                                        + (said + turns * guess.reply()) / 2),
                        added * guess.line());
            case JUDGE -> judging(transcript, guess);
        };
    }

    /** The state is shortened to fit the budget, and the transcript is read whole by every judge. */
    private Usage judging(long transcript, Guess guess) {
        Suite.Judge judge = requireNonNull(suite.judge());
        long context = Math.min(judge.budget(), JUDGE_INSTRUCTIONS + (rubric + state) / guess.charactersPerToken());
        long judges = ModelRole.JUDGE.modelsIn(suite).size();
        return tokens(
                judges * (context + transcript), judges * (suite.criteria().size() + 1) * guess.score());
    }

    private static long briefing(Case played) {
        return requireNonNullElse(played.goal(), "").length()
                + (played.persona() == null ? 0 : played.persona().prompt().length())
                + (played.thread() == null
                        ? 0
                        : played.thread().messages().stream()
                                .mapToLong(message -> Messages.text(message).length())
                                .sum());
    }

    private static Usage tokens(long input, long output) {
        return new Usage(input, output, 0, 0, null);
    }
}
