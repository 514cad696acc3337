package dev.rehearse.core.journey;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.text.Hashes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Watches an agent's calls for a loop. Work that keeps bringing something new is never one, however long it is. */
public final class Loops {
    private static final int LONGEST_CYCLE = 8;
    private static final int STALL_PER_REPEAT = 3;
    /** Durations, clock times, addresses and Codex's chunk ids differ between two runs of one command. */
    private static final Pattern NOISE =
            Pattern.compile("\\d++(?:[.:]\\d++)++|\\d++ ?m?s\\b|(?:0x|Chunk ID: )\\p{XDigit}++");

    private final int repeats;
    private final List<String> prints = new ArrayList<>();
    /** For each length of cycle, how many calls in a row equalled the one that much earlier. */
    private final int[] echoes = new int[LONGEST_CYCLE + 1];

    private final Set<String> known = new HashSet<>();
    private int stalled;

    /** @param repeats how often the same calls with the same results make a loop */
    public Loops(int repeats) {
        this.repeats = repeats;
    }

    /** The same for calls with the same tool, arguments and result. */
    static String print(Call call) {
        String result = call.result() == null ? "" : Json.plain(call.result());
        return Hashes.sha256((call.tool()
                        + JsonValues.key(call.args())
                        + NOISE.matcher(result).replaceAll("#"))
                .getBytes(UTF_8));
    }

    /** Takes the next call, and says what the loop is if there now is one. */
    public Optional<String> after(Call call) {
        String print = print(call);
        prints.add(print);
        for (int length = 1; length <= LONGEST_CYCLE && length < prints.size(); length++) {
            echoes[length] = prints.get(prints.size() - 1 - length).equals(print) ? echoes[length] + 1 : 0;
            if (echoes[length] >= length * (repeats - 1)) {
                return Optional.of(
                        length == 1
                                ? "it called " + call.summary() + " " + repeats
                                        + " times in a row, with the same result"
                                : "it made the same " + length + " calls " + repeats
                                        + " times in a row, with the same results");
            }
        }
        // Other words in a file that it wrote before are not news. What its tests then say may be.
        Deed deed = Deed.of(call);
        stalled = known.add(deed.kind() == Deed.Kind.WRITE ? "wrote " + deed.path() : print) ? 0 : stalled + 1;
        return stalled >= STALL_PER_REPEAT * repeats
                ? Optional.of("its last " + stalled + " calls only rewrote the same files or repeated earlier calls")
                : Optional.empty();
    }
}
