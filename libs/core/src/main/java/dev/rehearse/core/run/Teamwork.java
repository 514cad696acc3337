package dev.rehearse.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a team of agents worked together in a run. */
public record Teamwork(List<Member> members, List<Exchange> exchanges) {
    /** @param steps the run's steps that were its own, counted from 1 */
    public record Member(String name, String model, Usage usage, List<Integer> steps) {}

    /**
     * A message from one member to another.
     *
     * @param proposal the structured part, if it has one
     * @param refused why it was not delivered, such as a proposal that does not fit its schema
     * @param afterStep how many steps the run had made by then
     */
    public record Exchange(
            String from,
            String to,
            String text,
            @Nullable JsonNode proposal,
            @Nullable String refused,
            int afterStep) {}
}
