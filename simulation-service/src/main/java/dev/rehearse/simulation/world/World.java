package dev.rehearse.simulation.world;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.expression.Unevaluable;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.suite.Case;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.Tool;
import dev.rehearse.core.suite.ToolFault;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run's mocked tools and its own state. A call that fails changes nothing, unless a fault says so. Any thread may
 * use it: calls and changes take turns, and a state that was handed out never changes.
 */
public final class World {

    public record Changed<T>(JsonNode state, T answer) {}

    private final Map<String, Tool> tools = new HashMap<>();
    private final JsonNode vars;
    private final @Nullable Recording recording;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Doubles doubles;
    private final Faults faults;
    private final JsonNode firstState;
    private final ReentrantLock turn = new ReentrantLock();
    private volatile JsonNode state;

    public World(Suite suite, Case played, Doubles doubles) {
        this.doubles = doubles;
        faults = new Faults(
                Stream.concat(played.faults().stream(), suite.faults().stream()).toList());
        suite.tools().forEach(tool -> tools.put(tool.name(), tool));
        vars = played.vars();
        recording = played.thread() == null ? null : new Recording(played.thread());
        firstState = MergePatch.apply(suite.state(), played.state());
        state = firstState;
    }

    public static JsonNode error(String message) {
        return TextNode.valueOf(message.startsWith("Error") ? message : "Error: " + message);
    }

    public JsonNode state() {
        return state;
    }

    public JsonNode firstState() {
        return firstState;
    }

    public List<String> notes() {
        return inTurn(
                () -> Stream.concat(notes.stream(), faults.idle().stream()).toList());
    }

    public boolean has(String tool) {
        return tools.containsKey(tool);
    }

    public ToolAnswer call(String name, JsonNode args) throws BrokenMock, InterruptedException {
        Tool tool = tools.get(name);
        if (tool == null) {
            return ToolAnswer.error("there is no tool named '" + name + "'.");
        }
        if (!args.isObject()) {
            return ToolAnswer.error("the arguments are not a JSON object.");
        }
        Optional<String> misfit = tool.parameters().misfit(args);
        if (misfit.isPresent()) {
            return ToolAnswer.error("invalid arguments: " + misfit.get());
        }
        MockCall call = mock(tool, args);
        turn.lockInterruptibly();
        try {
            Optional<ToolFault> fault = faults.strike(name, call.variables(state));
            return fault.isPresent() ? struck(call, fault.get()) : ToolAnswer.of(run(call));
        } catch (Unevaluable e) {
            return ToolAnswer.error(call.notFound(e));
        } finally {
            turn.unlock();
        }
    }

    /** The expressions of a mock that need not be one of the agent's tools, with this case's variables. */
    public MockCall mock(Tool tool, JsonNode args) {
        return new MockCall(tool, args, vars);
    }

    /** Replaces the state with what is made of it, in one step. An exception leaves it as it was. */
    public <T> T change(Function<JsonNode, Changed<T>> change) {
        return inTurn(() -> {
            Changed<T> changed = change.apply(state);
            state = changed.state();
            return changed.answer();
        });
    }

    public void note(String note) {
        inTurn(() -> notes.add(note));
    }

    private <T> T inTurn(Supplier<T> action) {
        turn.lock();
        try {
            return action.get();
        } finally {
            turn.unlock();
        }
    }

    private ToolAnswer struck(MockCall call, ToolFault fault) throws Unevaluable, BrokenMock, InterruptedException {
        if (fault.does() == ToolFault.Effect.SUCCEED_THEN_TIME_OUT
                && ToolAnswer.of(run(call)).ok()) {
            notes.add("a call to " + call.tool().name() + " took effect, and the agent was told that it timed out");
        }
        return new ToolAnswer(error(fault.error()), fault);
    }

    private JsonNode run(MockCall call) throws Unevaluable, BrokenMock, InterruptedException {
        Optional<Tool.Failure> failure = call.failure(state);
        if (failure.isPresent()) {
            return error(failure.get().error());
        }
        JsonNode patched = call.patched(state);
        Doubles.Answer answer = call.tool().backedBy() != null
                ? doubles.call(call.tool(), call.args(), patched)
                : new Doubles.Answer(mocked(call, patched), patched);
        if (ToolAnswer.of(answer.result()).ok()) {
            state = answer.state();
        }
        return answer.result();
    }

    private JsonNode mocked(MockCall call, JsonNode patched) throws Unevaluable, BrokenMock {
        Optional<JsonNode> result = call.result(patched);
        return result.isPresent() ? result.get() : recorded(call.tool(), call.args());
    }

    private JsonNode recorded(Tool tool, JsonNode args) throws BrokenMock {
        if (recording == null) {
            throw new BrokenMock(
                    tool.name() + " has neither returns nor result, and this case has no thread to answer from");
        }
        return recording.answer(tool.name(), args).orElseGet(() -> {
            notes.add("the thread has no recording of a call to " + tool.name()
                    + " with the agent's arguments, so it got an error");
            return error("no result is known for these arguments.");
        });
    }
}
