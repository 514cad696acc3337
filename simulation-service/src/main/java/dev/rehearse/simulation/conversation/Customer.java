package dev.rehearse.simulation.conversation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Case;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.text.Durations;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.models.TimeBudget;
import dev.rehearse.simulation.scene.Ended;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Says a case's script or thread word for word, and then, where there is a model, pursues its goal. */
final class Customer {
    private final Deque<String> script;
    private final Deque<String> thread = new ArrayDeque<>();
    private final @Nullable SimulatedCustomer simulated;
    private final int turns;
    private final Limits limits;
    private int said;
    private int added;

    Customer(Suite suite, Case played, @Nullable ChatModel model) {
        this.script =
                new ArrayDeque<>(suite.sandbox() == null ? played.says() : List.of(requireNonNull(played.goal())));
        this.simulated = model != null && played.openEnded() ? new SimulatedCustomer(played, model) : null;
        this.turns = requireNonNullElse(suite.customer().turns(), Integer.MAX_VALUE);
        this.limits = suite.limits();
        if (model == null && played.thread() != null) {
            played.thread().customerLines().stream().limit(turns).forEach(thread::add);
        }
    }

    /** The next line, or nothing when the customer is done. The agent has answered every earlier one. */
    Optional<String> next(List<JsonNode> messages, TimeBudget time) throws Ended, InterruptedException {
        said++;
        if (!script.isEmpty() || !thread.isEmpty()) {
            return Optional.of(script.isEmpty() ? thread.remove() : script.remove());
        }
        if (simulated == null || simulated.done() || said > turns) {
            return Optional.empty();
        }
        if (added++ >= limits.turns()) {
            throw Ended.atLimit(Words.count(limits.turns(), "turn"));
        }
        Duration left = time.remaining();
        try {
            return simulated.next(messages, time);
        } catch (ModelFailure e) {
            throw Ended.inError(Fault.CUSTOMER, e.reason());
        } catch (TimeoutException e) {
            time.charge(time.remaining());
            // When one turn of the customer took most of the run's time, the agent is not what was slow.
            throw left.multipliedBy(2).compareTo(limits.time()) > 0
                    ? Ended.inError(
                            Fault.CUSTOMER,
                            "the customer's model did not answer within the run's " + Durations.format(limits.time()))
                    : Ended.atLimit(Durations.format(limits.time()));
        }
    }

    int scriptedLinesLeft() {
        return script.size();
    }

    int threadLinesLeft() {
        return thread.size();
    }

    Map<String, Usage> usage() {
        return simulated == null ? Map.of() : Map.of("customer", simulated.usage());
    }
}
