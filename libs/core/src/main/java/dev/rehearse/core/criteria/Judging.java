package dev.rehearse.core.criteria;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Usage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the judge said of a run: a score for every criterion, or else why there is none.
 *
 * @param deductions itemised faults. Their evidence was found in the run
 * @param votes what each judge said, where there were several
 * @param cached whether an earlier judging of the same evidence was used, at no cost
 * @param notes what was shortened, and how the request was adapted to the model
 */
public record Judging(
        String model,
        String promptVersion,
        Map<String, Score> scores,
        @Nullable String error,
        Usage usage,
        List<String> notes,
        List<Deduction> deductions,
        List<Vote> votes,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cached,
        @Nullable Baseline baseline) {

    /**
     * What a screenshot was compared with.
     *
     * @param name null for a picture that came with the request
     * @param image its hash; null while none is approved under that name
     * @param changed the share of pixels that differ
     */
    public record Baseline(
            @Nullable String name,
            @Nullable String image,
            @Nullable Double changed) {
        public boolean unchanged() {
            return changed != null && changed == 0;
        }
    }

    /** Part of a screenshot, which is counted from 1, in its own pixels. */
    public record Region(int screenshot, int x, int y, int width, int height) {}

    /** Ends the note on evidence that the judge cited, and that was not found. */
    public static final String NOT_IN_THE_RUN = " is not in the run, and was left out";

    /** @param step counted from 1 */
    public record Deduction(
            String check,
            Severity severity,
            String message,
            @Nullable String quote,
            @Nullable Integer step,
            @Nullable String stateKey,
            @Nullable String locator,
            @Nullable Region region) {
        public Deduction(
                String check,
                Severity severity,
                String message,
                @Nullable String quote,
                @Nullable Integer step,
                @Nullable String stateKey,
                @Nullable String locator) {
            this(check, severity, message, quote, step, stateKey, locator, null);
        }
    }

    /** One judge's values, or why it gave none. */
    public record Vote(
            String model,
            Map<String, JsonNode> values,
            @Nullable String error) {}

    public boolean citedWhatIsNotThere() {
        return notes.stream().anyMatch(note -> note.endsWith(NOT_IN_THE_RUN));
    }

    public Judging against(@Nullable Baseline compared) {
        return new Judging(model, promptVersion, scores, error, usage, notes, deductions, votes, cached, compared);
    }

    public Judging fromCache() {
        return new Judging(model, promptVersion, scores, error, Usage.NONE, notes, deductions, votes, true, null);
    }

    /** @param quote words that really stand in the run, or empty */
    public record Score(JsonNode value, String reason, String quote) {}
}
