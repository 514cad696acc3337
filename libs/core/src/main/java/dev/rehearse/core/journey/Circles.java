package dev.rehearse.core.journey;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Watches a team for two members who go round in a circle. A round is a message with its answer or its refusal. Only
 * calls count as progress, since words can differ for ever.
 */
public final class Circles {
    /** @param news how many calls had brought something new when the pair's last round ended */
    private record Stall(int news, int rounds) {}

    private static final Stall NONE = new Stall(0, 0);

    private final int repeats;
    private final Set<String> known = new HashSet<>();
    private final Map<Set<String>, Stall> stalls = new HashMap<>();
    private int news;

    /** @param repeats how many rounds in a row without progress make a circle */
    public Circles(int repeats) {
        this.repeats = repeats;
    }

    /** The customer has spoken, so there is something new to talk about. */
    public void startAfresh() {
        stalls.clear();
        news = 0;
    }

    /** Takes the next call of any member. */
    public void after(Call call) {
        Deed deed = Deed.of(call);
        // Asking in other words is no progress if the answer is the same. A command may change files and still fail.
        boolean changedNothing = deed.kind() == Deed.Kind.SEARCH
                || deed.kind() == Deed.Kind.READ
                || (!call.ok() && deed.command() == null);
        if (known.add(Loops.print(
                changedNothing ? new Call(call.tool(), Json.object(), call.result(), call.ok(), 0, null) : call))) {
            news++;
        }
    }

    /** Ends a round between two members, and says what the circle is if there now is one. */
    public Optional<String> afterRound(String asker, String asked) {
        Stall before = stalls.getOrDefault(pair(asker, asked), NONE);
        Stall now = new Stall(news, before.news() == news ? before.rounds() + 1 : 0);
        stalls.put(pair(asker, asked), now);
        return now.rounds() < repeats
                ? Optional.empty()
                : Optional.of(describe(
                        asker,
                        asked,
                        Words.count(repeats, "round") + " in a row brought no new change and no new result"));
    }

    /** Whether these two have had a round without progress, and there has been none since. */
    public boolean stalled(String asker, String asked) {
        Stall stall = stalls.getOrDefault(pair(asker, asked), NONE);
        return stall.rounds() > 0 && stall.news() == news;
    }

    public static String describe(String asker, String asked, String sign) {
        return asker + " and " + asked + " went round in a circle: " + sign;
    }

    private static Set<String> pair(String one, String other) {
        return Set.copyOf(List.of(one, other));
    }
}
