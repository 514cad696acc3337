package dev.rehearse.simulation.scene;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.journey.BurnRate;
import dev.rehearse.core.journey.Loops;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.TeamMember;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds a run to its ceilings. Where an agent works on its own, in a sandbox or a team, reaching one is catastrophic. So is a
 * loop or too high a burn rate, wherever it is watched for.
 */
public final class Breaker {
    private final Limits limits;
    private final String subject;
    private final String label;
    private final boolean priceable;
    private final boolean unattended;
    private final BurnRate burnRate = new BurnRate();
    private @Nullable Loops loops;
    private int watchedCalls;
    private @Nullable Usage usage;

    Breaker(Limits limits, Agent agent, boolean unattended) {
        this.limits = limits;
        this.subject = "it";
        this.label = agent.label();
        this.priceable = !agent.models().isEmpty();
        this.unattended = unattended;
        this.loops = unattended || limits.repeats() != null ? freshLoops() : null;
    }

    /** For one member of a team. Its calls alone show no loop, since the others may change things between them. */
    public Breaker(Limits limits, TeamMember member) {
        this.limits = limits;
        this.subject = member.name();
        this.label = member.model() + ", the model of " + member.name() + ",";
        this.priceable = true;
        this.unattended = true;
        this.loops = null;
    }

    public void spend(Usage more) {
        usage = usage == null ? more : usage.plus(more);
        if (unattended || limits.burnRate() != null) {
            burnRate.add(System.nanoTime(), more.tokens());
        }
    }

    public @Nullable Usage usage() {
        return usage;
    }

    long peakBurnRate() {
        return burnRate.peak();
    }

    void checkCalls(List<Call> calls) throws Ended {
        Optional<String> loop = newLoop(calls);
        if (loop.isPresent()) {
            throw Ended.byBreaker(loop.get());
        }
        checkCount(calls.size());
    }

    void forgetCalls(List<Call> calls) {
        watchedCalls = calls.size();
        loops = loops == null ? null : freshLoops();
    }

    private Loops freshLoops() {
        return new Loops(requireNonNullElse(limits.repeats(), Limits.DEFAULT_REPEATS));
    }

    Optional<String> newLoop(List<Call> calls) {
        Optional<String> loop = Optional.empty();
        while (loops != null && loop.isEmpty() && watchedCalls < calls.size()) {
            loop = loops.after(calls.get(watchedCalls++));
        }
        return loop;
    }

    public void checkCount(int calls) throws Ended {
        if (calls >= limits.calls()) {
            throw reached(Words.count(limits.calls(), "call"));
        }
    }

    public void checkSpending() throws Ended {
        long tokens = usage == null ? 0 : usage.tokens();
        Double cost = usage == null ? null : usage.cost();
        if ((limits.tokens() != null || limits.burnRate() != null) && tokens == 0) {
            throw Ended.inError(
                    Fault.SUITE,
                    (limits.tokens() != null ? "limits.tokens" : "limits.burn_rate") + " is set, but " + label
                            + " reports no usage.");
        }
        if (limits.tokens() != null && tokens >= limits.tokens()) {
            throw reached(Words.count(limits.tokens(), "token"));
        }
        if (limits.burnRate() != null && burnRate.peak() >= limits.burnRate()) {
            throw Ended.byBreaker(subject + " used " + Words.count(burnRate.peak(), "token")
                    + " within a minute, and the limit is " + limits.burnRate());
        }
        if (limits.cost() != null && cost == null) {
            throw Ended.inError(
                    Fault.SUITE,
                    "limits.cost is set, but " + label + " has no known cost."
                            + (priceable ? " Give it one with: rehearse price add" : ""));
        }
        if (limits.cost() != null && cost != null && cost >= limits.cost()) {
            throw reached("$" + limits.cost());
        }
    }

    private Ended reached(String limit) {
        return unattended ? Ended.byBreaker(subject + " reached its limit of " + limit) : Ended.atLimit(limit);
    }
}
