package dev.rehearse.core.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What was said and done in a run, in order. */
public final class Timeline {
    public sealed interface Event {}

    public record Said(boolean byAgent, String text) implements Event {}

    /** A whole conversation in plain text, whose speakers are not told apart. */
    public record PlainText(String text) implements Event {}

    /**
     * @param number counted from 1
     * @param by the member that made it, in a team
     */
    public record Step(int number, Call call, @Nullable String by) implements Event {}

    /** A message within a team, which the customer does not see. */
    public record InnerTalk(Teamwork.Exchange exchange) implements Event {}

    private Timeline() {}

    public static List<Event> of(Run run) {
        List<Event> events = new ArrayList<>();
        List<Call> calls = run.steps();
        Teamwork team = requireNonNullElse(run.team(), new Teamwork(List.of(), List.of()));
        Map<Integer, String> makers = new HashMap<>();
        team.members().forEach(member -> member.steps().forEach(own -> makers.put(own, member.name())));
        int step = 0;
        for (int at = 0; at <= run.messages().size(); at++) {
            boolean pastTheEnd = at == run.messages().size();
            if (!pastTheEnd) {
                said(run.messages().get(at)).ifPresent(events::add);
            }
            for (; step < calls.size() && (pastTheEnd || calls.get(step).madeAt() <= at); step++) {
                events.add(new Step(step + 1, calls.get(step), makers.get(step + 1)));
            }
        }
        return team.exchanges().isEmpty() ? events : withInnerTalk(events, team.exchanges());
    }

    /** An exchange knows only the steps before it, so it stands before the next thing that the team says or does. */
    private static List<Event> withInnerTalk(List<Event> outward, List<Teamwork.Exchange> exchanges) {
        Deque<Teamwork.Exchange> waiting = new ArrayDeque<>(exchanges);
        List<Event> events = new ArrayList<>();
        int steps = 0;
        for (Event event : outward) {
            boolean byTeam = !(event instanceof Said said) || said.byAgent();
            while (byTeam && !waiting.isEmpty() && waiting.getFirst().afterStep() <= steps) {
                events.add(new InnerTalk(waiting.removeFirst()));
            }
            events.add(event);
            steps += event instanceof Step ? 1 : 0;
        }
        waiting.forEach(exchange -> events.add(new InnerTalk(exchange)));
        return events;
    }

    /** An empty reply is worth seeing, but not the empty text beside a tool call. */
    private static Optional<Event> said(JsonNode message) {
        if (Messages.isPlainTranscript(message)) {
            return Optional.of(new PlainText(Messages.text(message)));
        }
        boolean byAgent = Messages.isFrom(Messages.ASSISTANT, message);
        if (!byAgent && !Messages.isFrom(Messages.USER, message)) {
            return Optional.empty();
        }
        String text = Messages.text(message);
        return text.isBlank() && !Messages.toolCalls(message).isEmpty()
                ? Optional.empty()
                : Optional.of(new Said(byAgent, text));
    }
}
