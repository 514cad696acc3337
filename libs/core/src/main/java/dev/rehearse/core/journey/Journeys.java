package dev.rehearse.core.journey;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Journey;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Counts how well an agent used its tools. */
public final class Journeys {
    private static final int OVERSIZED_CHARACTERS = 20_000;
    private static final Pattern FILE_NAME = Pattern.compile("[\\p{L}\\p{N}_+@-]++(?:\\.[\\p{L}\\p{N}_+@-]++)*+");

    private Journeys() {}

    /**
     * A read is a blind guess if nothing had shown the agent the file's name, and repeated if it gave what an earlier
     * read of that file gave.
     *
     * @param told what the agent was told before it began
     */
    public static Journey of(
            String told, List<Call> calls, Duration time, long tokens, long burnRate, boolean catastrophic) {
        Set<String> shown = new HashSet<>();
        addNames(told, shown);
        Set<List<String>> earlierReads = new HashSet<>();
        int searches = 0;
        int reads = 0;
        int blind = 0;
        int repeated = 0;
        int oversized = 0;
        for (Call call : calls) {
            Deed deed = Deed.of(call);
            String path = requireNonNullElse(deed.path(), "");
            String result = call.result() == null ? "" : Json.plain(call.result());
            if (deed.kind() == Deed.Kind.SEARCH) {
                searches++;
            } else if (deed.kind() == Deed.Kind.READ) {
                reads++;
                blind += wasShown(path, shown) ? 0 : 1;
                repeated += call.ok() && !earlierReads.add(List.of(path, result)) ? 1 : 0;
                oversized += result.length() > OVERSIZED_CHARACTERS ? 1 : 0;
            }
            // The refusal of a wrong guess names the guess.
            if (call.ok() || deed.kind() != Deed.Kind.READ) {
                addNames(path + " " + result, shown);
            }
        }
        int failed = (int) calls.stream().filter(call -> !call.ok()).count();
        return new Journey(
                time.toMillis(),
                tokens,
                burnRate,
                calls.size(),
                searches,
                reads,
                blind,
                repeated,
                oversized,
                failed,
                catastrophic);
    }

    private static boolean wasShown(String path, Set<String> shown) {
        return FILE_NAME
                .matcher(path.substring(path.lastIndexOf('/') + 1))
                .results()
                .allMatch(name -> shown.contains(name.group()));
    }

    private static void addNames(String text, Set<String> names) {
        FILE_NAME.matcher(text).results().forEach(name -> names.add(name.group()));
    }
}
