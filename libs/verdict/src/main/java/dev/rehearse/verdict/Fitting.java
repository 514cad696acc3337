package dev.rehearse.verdict;

import dev.rehearse.models.ModelFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A run's record within the budget.
 *
 * @param records one for each prompt: several are the windows of a long run
 * @param notes what was shortened
 */
record Fitting(List<String> records, List<String> notes) {
    private static final List<Integer> VALUE_LENGTHS = List.of(Evidence.WHOLE, 2000, 500, 120);
    private static final int SHORTEST_CHANGE = 500;

    /** Rather than lose more of a file's patch, which is what criteria on code ask about, the run is judged in windows. */
    static final int SHORTEST_PATCH = 20_000;

    static Fitting of(Evidence evidence, Rubric rubric, int budget) throws ModelFailure {
        String whole = evidence.whole();
        int bytes = Tokens.atMost(whole);
        if (bytes <= budget - rubric.whole.tokensAtMost()) {
            return new Fitting(List.of(whole), List.of());
        }
        int room = budget - rubric.whole.tokens();
        if (Tokens.fitWhole(whole, bytes, room)) {
            return new Fitting(List.of(whole), List.of());
        }
        List<Excerpt> world = Excerpt.of(evidence, rubric.questions);
        for (int patchLength : evidence.sandbox.noteOnShortening(SHORTEST_PATCH).isEmpty()
                ? List.of(Evidence.WHOLE)
                : List.of(Evidence.WHOLE, SHORTEST_PATCH)) {
            for (int length : VALUE_LENGTHS) {
                Optional<Fitting> fitting = shortened(evidence, world, length, patchLength, room);
                if (fitting.isPresent()) {
                    return fitting.get();
                }
            }
        }
        return new Windows(evidence, world, budget - rubric.part.tokens()).fitting();
    }

    static String valuesShortened(int length) {
        return "to fit the budget, arguments, results and changed values were shortened to " + length + " characters";
    }

    /** The state and the page get the room that is left, which must be a fair share. */
    private static Optional<Fitting> shortened(
            Evidence evidence, List<Excerpt> world, int length, int patchLength, int room) {
        String values =
                Lines.of(evidence.conversation(length)) + Lines.of(evidence.changes(Math.max(length, SHORTEST_CHANGE)));
        String core = values + Lines.of(evidence.sandbox.diff(patchLength));
        String closing = Lines.of(evidence.closing());
        if (!Tokens.fit(core + closing, world.isEmpty() ? room : room - room / 6)) {
            return Optional.empty();
        }
        List<String> notes = new ArrayList<>();
        if (values.contains(Lines.CUT) && length != Evidence.WHOLE) {
            notes.add(valuesShortened(length));
        }
        evidence.sandbox.noteOnShortening(patchLength).ifPresent(notes::add);
        String record = core + Excerpt.within(world, room - Tokens.count(core + closing), notes) + closing;
        return Optional.of(new Fitting(List.of(record), notes));
    }
}
