package dev.rehearse.simulation.scene;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.journey.Journeys;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Case;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.Tool;
import dev.rehearse.core.text.Durations;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.TimeBudget;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.Doubles;
import dev.rehearse.simulation.world.ToolAnswer;
import dev.rehearse.simulation.world.World;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has happened so far in one run, held to the run's limits. It belongs to the run's thread. */
public final class Scene {
    /** The argument in which an agent that leaves a sandbox says what it did. */
    public static final String SUMMARY = "summary";

    public static final ToolAnswer NO_CALLS_LEFT = ToolAnswer.error("the limit on tool calls was reached.");

    public final Suite suite;
    public final Case played;
    public final World world;
    public final TimeBudget time;
    public final List<JsonNode> messages = new ArrayList<>();
    public final List<Call> calls = new ArrayList<>();
    public final Set<String> notes = new LinkedHashSet<>();
    /** What other roles than the agent used. */
    public final Map<String, Usage> overhead = new TreeMap<>();

    private final List<String> exitTools;
    private final Doubles doubles;
    private final boolean unattended;
    private final Breaker breaker;
    private @Nullable Toolbox toolbox;
    private boolean callsSeen = true;
    private boolean stateSeen = true;

    public Scene(Suite suite, Case played, Doubles doubles) {
        this.suite = suite;
        this.played = played;
        this.doubles = doubles;
        this.world = freshWorld();
        this.unattended = suite.sandbox() != null || suite.agentOf(played) instanceof Agent.Team;
        this.breaker = new Breaker(suite.limits(), suite.agentOf(played), unattended);
        this.time = new TimeBudget(suite.limits().time());
        this.exitTools = suite.exitToolsOf(played);
    }

    /** One that is seeded as this run's was. */
    public World freshWorld() {
        return new World(suite, played, doubles);
    }

    public void equip(Toolbox tools) {
        toolbox = tools;
    }

    /** An agent's system prompt: its own instructions, and then what it should know about where it works. */
    public String briefed(String instructions) {
        return toolbox == null ? instructions : (instructions + "\n\n" + toolbox.briefing()).strip();
    }

    /** The suite's tools, the built-in ones, and the exit tools that Rehearse supplies. */
    public List<ChatRequest.ToolOffer> offers() {
        List<ChatRequest.ToolOffer> offers = new ArrayList<>(toolbox == null ? List.of() : toolbox.offers());
        suite.tools()
                .forEach(tool -> offers.add(new ChatRequest.ToolOffer(
                        tool.name(), tool.description(), tool.parameters().definition())));
        exitTools.stream().filter(this::isSuppliedExit).map(this::exitOffer).forEach(offers::add);
        return offers;
    }

    private ChatRequest.ToolOffer exitOffer(String name) {
        return suite.sandbox() == null
                ? new ChatRequest.ToolOffer(
                        name,
                        "End the conversation, once the customer needs nothing more.",
                        Tool.noParameters().definition())
                : new ChatRequest.ToolOffer(
                        name,
                        "Say that the work is finished, and what you did.",
                        Json.tree(Map.of("type", "object", "properties", Map.of(SUMMARY, Map.of("type", "string")))));
    }

    /** Such a call is not a step. */
    public boolean isSuppliedExit(String tool) {
        return exitTools.contains(tool) && !world.has(tool);
    }

    public boolean isExit(String tool) {
        return exitTools.contains(tool);
    }

    /** Whether it is a built-in tool, and not a mocked one. */
    public boolean isReal(String tool) {
        return toolbox != null
                && toolbox.offers().stream().anyMatch(offer -> offer.name().equals(tool));
    }

    public boolean exits(Call call) {
        return call.ok() && exitTools.contains(call.tool());
    }

    /** Runs a tool, unless a limit forbids it. */
    public ToolAnswer call(String tool, JsonNode args, int earlierInMessage, int earlierInRun)
            throws BrokenMock, Ended, InterruptedException {
        Limits limits = suite.limits();
        if (earlierInMessage >= limits.callsPerTurn()) {
            return ToolAnswer.error("at most " + Words.count(limits.callsPerTurn(), "tool call")
                    + " may be made in one message. This one was not run.");
        }
        if (earlierInRun >= limits.calls()) {
            return NO_CALLS_LEFT;
        }
        if (toolbox == null || !isReal(tool)) {
            return world.call(tool, args);
        }
        // A real tool may take minutes, and the breaker does not wait for that.
        checkSpending();
        return toolbox.call(tool, args);
    }

    /**
     * Adds calls that an agent made out of sight, as the messages that a model would have left. Returns whether one was an exit.
     *
     * @param made with times on any scale, since only their order counts
     */
    public boolean place(List<Call> made) {
        List<Call> steps =
                made.stream().filter(call -> !isSuppliedExit(call.tool())).toList();
        calls.addAll(CallMessages.append(messages, steps, calls.size()));
        return made.stream().anyMatch(this::exits);
    }

    /** Places each turn's calls after its line of the customer, where they became known only at the end. */
    public void placeInTurns(List<List<Call>> turns) {
        List<JsonNode> spoken = List.copyOf(messages);
        Iterator<List<Call>> next = turns.iterator();
        messages.clear();
        for (JsonNode message : spoken) {
            messages.add(message);
            if (Messages.isFrom(Messages.USER, message) && next.hasNext()) {
                place(next.next());
            }
        }
    }

    /** Only the first reason is noted, since the others follow from it. */
    public void loseSightOfCalls(String why) {
        if (callsSeen) {
            notes.add("the agent's calls cannot be known: " + why);
        }
        callsSeen = false;
    }

    /** For an agent that acts elsewhere, so that a state which nothing touched proves nothing. */
    public void loseSightOfState() {
        stateSeen = false;
    }

    public void spend(Usage more) {
        breaker.spend(more);
    }

    public boolean usageKnown() {
        return breaker.usage() != null;
    }

    public Ended outOfTime() {
        time.charge(time.remaining());
        return Ended.atLimit(Durations.format(suite.limits().time()));
    }

    /** Their number, and whether they go round in a loop. */
    public void checkCalls() throws Ended {
        breaker.checkCalls(calls);
    }

    /** For a caller that can say better whose loop it is. Each loop is given once, here or by {@link #checkCalls}. */
    public Optional<String> newLoop() {
        return breaker.newLoop(calls);
    }

    /** The calls so far no longer count towards a loop. */
    public void forgetCalls() {
        breaker.forgetCalls(calls);
    }

    /** Tokens, burn rate and cost, and what real tools use. */
    public void checkSpending() throws Ended, InterruptedException {
        breaker.checkSpending();
        if (toolbox != null) {
            toolbox.check();
            if (!time.remaining().isPositive()) {
                throw outOfTime();
            }
        }
    }

    /** @param catastrophic whether the breaker ended it */
    public Run.Builder writeInto(Run.Builder run, boolean catastrophic) {
        Usage usage = breaker.usage();
        if (unattended || catastrophic) {
            String told = briefed(suite.agentOf(played).instructions()) + "\n" + played.goal();
            run.journey(Journeys.of(
                    told,
                    calls,
                    time.spent(),
                    usage == null ? 0 : usage.tokens(),
                    breaker.peakBurnRate(),
                    catastrophic));
        }
        notes.addAll(world.notes());
        return run.messages(messages)
                .calls(callsSeen ? calls : null)
                .states(stateSeen ? world.firstState() : null, stateSeen ? world.state() : null)
                .vars(played.vars().isEmpty() ? null : played.vars())
                .usage(usage)
                .overhead(overhead)
                .notes(notes);
    }
}
