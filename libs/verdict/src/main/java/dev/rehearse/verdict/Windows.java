package dev.rehearse.verdict;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ModelFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Cuts a run that is too long for one prompt into windows, each with the calls' outcomes and the state's changes. */
final class Windows {
    private static final int LEAST_ROOM = 200;
    private static final int MAX_WINDOWS = 1000;
    private static final int HEADING_TOKENS = 16;
    /** Pieces of one message overlap, so that a sentence at a cut stands whole in one of them. */
    private static final int OVERLAP = 400;

    private final Evidence evidence;
    private final List<Excerpt> world;
    private final int room;
    private final List<String> notes = new ArrayList<>();

    Windows(Evidence evidence, List<Excerpt> world, int room) {
        this.evidence = evidence;
        this.world = world;
        this.room = room;
    }

    Fitting fitting() throws ModelFailure {
        if (room < LEAST_ROOM) {
            throw new ModelFailure(
                    "the criteria and guidance leave no room for this run. Raise judge.budget by at least "
                            + Words.count(LEAST_ROOM - room, "token") + ".");
        }
        int length = Math.min(500, room / 8);
        List<ObjectNode> lines = new ArrayList<>(evidence.conversation(length));
        List<ObjectNode> changes = evidence.changes(length);
        if (Lines.of(lines).contains(Lines.CUT) || Lines.of(changes).contains(Lines.CUT)) {
            notes.add(Fitting.valuesShortened(length));
        }
        String facts = outcomes(room / 6) + firstThatFit(changes, room / 6, "changed");
        if (!Tokens.fit(Lines.of(changes), room / 6)) {
            lines.addAll(changes);
        }
        lines.addAll(evidence.sandbox.diff(Fitting.SHORTEST_PATCH));
        evidence.sandbox.noteOnShortening(Fitting.SHORTEST_PATCH).ifPresent(notes::add);
        facts += Excerpt.within(world, room / 6, notes) + Lines.of(evidence.closing());

        List<String> slices = slices(lines, room - HEADING_TOKENS - Tokens.count(facts));
        List<String> records = new ArrayList<>();
        for (String slice : slices) {
            records.add(Lines.of("part", (records.size() + 1) + " of " + slices.size()) + slice + facts);
        }
        notes.add("to fit the budget, the run was judged in " + Words.count(records.size(), "window"));
        return new Fitting(records, notes);
    }

    /** Every call's outcome, or else a count for each tool, those with failures first. */
    private String outcomes(int share) {
        List<Call> calls = evidence.run.steps();
        if (calls.isEmpty()) {
            return "";
        }
        String each = Lines.of(
                "all_steps",
                IntStream.range(0, calls.size())
                        .mapToObj(index -> (index + 1) + " " + calls.get(index).tool()
                                + (calls.get(index).ok() ? " ok" : " failed"))
                        .collect(joining(", ")));
        if (Tokens.fit(each, share)) {
            return each;
        }
        notes.add("each window had its own calls, and only counts of the others' outcomes");
        Map<String, ObjectNode> tools = new LinkedHashMap<>();
        for (Call call : calls) {
            ObjectNode counts = tools.computeIfAbsent(
                    call.tool(),
                    tool -> Json.object()
                            .put("all_steps_of", tool)
                            .put("worked", 0)
                            .put("failed", 0));
            String outcome = call.ok() ? "worked" : "failed";
            counts.put(outcome, counts.path(outcome).asInt() + 1);
        }
        return firstThatFit(
                tools.values().stream()
                        .sorted(Comparator.comparing(
                                counts -> counts.path("failed").asInt() == 0))
                        .toList(),
                share,
                "all_steps_of");
    }

    private String firstThatFit(List<ObjectNode> lines, int share, String key) {
        String all = Lines.of(lines);
        if (Tokens.fit(all, share)) {
            return all;
        }
        notes.add("not every window had all the '" + key + "' lines");
        String head = Tokens.head(all, share - HEADING_TOKENS);
        return head.substring(0, head.lastIndexOf('\n') + 1) + Lines.of(key, "more in other parts");
    }

    private static List<String> slices(List<ObjectNode> lines, int room) throws ModelFailure {
        List<String> slices = new ArrayList<>();
        StringBuilder slice = new StringBuilder();
        int used = 0;
        String previous = "";
        for (ObjectNode line : lines) {
            for (String piece : pieces(line, room)) {
                int tokens = Tokens.count(piece);
                if (used + tokens > room) {
                    slices.add(slice.toString());
                    // A bare "yes" means little without the question before it.
                    slice = new StringBuilder(Tokens.fit(previous, Math.min(room / 4, room - tokens)) ? previous : "");
                    used = Tokens.count(slice.toString());
                }
                slice.append(piece);
                used += tokens;
                previous = piece;
            }
            if (slices.size() >= MAX_WINDOWS) {
                throw new ModelFailure("the run needs more than the limit of " + Words.count(MAX_WINDOWS, "window")
                        + ". Raise judge.budget.");
            }
        }
        slices.add(slice.toString());
        return slices;
    }

    /** The line, or as many lines as it takes, each within the room. Words keep their speaker. */
    private static List<String> pieces(ObjectNode line, int room) {
        String whole = Lines.of(line);
        if (Tokens.fit(whole, room)) {
            return List.of(whole);
        }
        String key = line.size() == 1 ? line.fieldNames().next() : "piece_of_line";
        String text = line.size() == 1 ? line.path(key).asText() : Json.text(line);
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (true) {
            String rest =
                    text.substring(start, Tokens.boundary(text, (int) Math.min(text.length(), start + 6L * room)));
            String piece = Tokens.head(rest, room, head -> Lines.of(key, head));
            pieces.add(Lines.of(key, piece));
            if (start + piece.length() == text.length()) {
                return pieces;
            }
            start += piece.length();
            start = Tokens.boundary(text, start - (piece.length() < 8 ? 0 : Math.min(OVERLAP, piece.length() / 4)));
        }
    }
}
