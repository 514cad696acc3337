package dev.rehearse.core.suite;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.core.text.Glob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One agent of a team.
 *
 * @param ownModel whether it names its model, so that no other takes its place
 * @param tools names or globs
 * @param talksTo those whom it may ask. It may always answer.
 * @param proposal what all that it sends to others must fit
 */
public record TeamMember(
        String name,
        ModelRef model,
        boolean ownModel,
        String prompt,
        @Nullable Double temperature,
        List<String> tools,
        List<String> talksTo,
        @Nullable JsonSchema proposal,
        Ceilings limits) {

    /** The supplied tool with which members speak to each other. */
    public static final String MESSAGE = "message";

    public record Ceilings(
            @Nullable Integer calls,
            @Nullable Integer tokens,
            @Nullable Double cost,
            @Nullable Integer burnRate) {
        /** The team's limits stand in for those that it lacks, so a member whose use is unknown cannot slip past them. */
        public Limits within(Limits team) {
            return new Limits(
                    team.time(),
                    team.callsPerTurn(),
                    requireNonNullElse(calls, team.calls()),
                    team.turns(),
                    team.judgeTime(),
                    tokens == null ? team.tokens() : tokens,
                    cost == null ? team.cost() : cost,
                    burnRate == null ? team.burnRate() : burnRate,
                    null);
        }
    }

    public boolean wasGiven(String tool) {
        return tools.stream().anyMatch(glob -> Glob.matches(glob, tool));
    }

    TeamMember on(ModelRef other) {
        return ownModel
                ? this
                : new TeamMember(name, other, false, prompt, temperature, tools, talksTo, proposal, limits);
    }
}
