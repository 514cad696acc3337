package dev.rehearse.verdict;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.criteria.Severity;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A judge's answer to one prompt, without the evidence that it invented.
 *
 * @param invented the places in the answer that cited what is not in the run
 */
record Answer(Map<String, Opinion> opinions, List<String> invented) {
    private static final Pattern FENCED = Pattern.compile("```(?:json|JSON)?\\s*+(\\{.*})\\s*```", Pattern.DOTALL);

    private static final String REASON_PLACEHOLDER = "<one sentence>";

    /** An answer that cannot be used. The message is told to the judge. */
    static final class Misfit extends Exception {
        Misfit(String message) {
            super(message, null, false, false);
        }
    }

    /** Only each criterion's value is needed. What nobody asked about is left out. */
    static Answer read(String text, List<Criterion> criteria, Citations run) throws Misfit {
        JsonNode answer = object(text);
        Map<String, Opinion> opinions = new LinkedHashMap<>();
        List<String> invented = new ArrayList<>();
        for (Criterion criterion : criteria) {
            JsonNode written = answer.path("scores").path(criterion.name());
            Judging.Score score = score(criterion, written, run, invented);
            List<Judging.Deduction> deductions = answer.path("deductions")
                    .valueStream()
                    .filter(deduction -> deduction.path("check").asText().equals(criterion.name()))
                    .flatMap(deduction -> deduction(deduction, run, invented).stream())
                    .toList();
            checkConsistent(criterion, score, deductions);
            opinions.put(
                    criterion.name(), new Opinion(score, written.path("shown").asBoolean(true), deductions));
        }
        return new Answer(opinions, invented.stream().distinct().toList());
    }

    /** A number can pass with points lost. A yes or no cannot be met and also gravely missed. */
    private static void checkConsistent(Criterion criterion, Judging.Score score, List<Judging.Deduction> deductions)
            throws Misfit {
        if (criterion.type() == Criterion.Type.BOOLEAN
                && criterion.canFail()
                && criterion.passes(score.value())
                && deductions.stream().anyMatch(deduction -> deduction.severity() != Severity.MINOR)) {
            throw new Misfit(
                    criterion.name() + " is met, and yet has a deduction that is not minor. Change one of them");
        }
    }

    private static Judging.Score score(Criterion criterion, JsonNode written, Citations run, List<String> invented)
            throws Misfit {
        Optional<String> misfit = criterion.misfit(written.path("value"));
        if (misfit.isPresent()) {
            throw new Misfit("scores." + criterion.name() + ".value " + misfit.get() + ", and is "
                    + (written.has("value") ? Words.shorten(Json.text(written.get("value")), 60) : "missing"));
        }
        String reason = written.path("reason").asText("");
        if (reason.contains(REASON_PLACEHOLDER)) {
            // A model that copies the form has not read the run.
            throw new Misfit("scores." + criterion.name() + ".reason is copied from the form. Give your own");
        }
        String quote = cited(written.path("quote"));
        if (quote != null && !run.hasQuote(quote)) {
            invented.add("the quote for " + criterion.name());
            return new Judging.Score(written.get("value"), run.hasPictures() ? reason : reason.replace(quote, "…"), "");
        }
        return new Judging.Score(written.get("value"), reason, requireNonNullElse(quote, ""));
    }

    private static Optional<Judging.Deduction> deduction(JsonNode written, Citations run, List<String> invented) {
        String check = written.path("check").asText();
        String quote = cited(written.path("quote"));
        String key = cited(written.path("state_key"));
        String locator = cited(written.path("locator"));
        boolean hasStep =
                cited(written.path("step")) != null && written.path("step").asInt(1) != 0;
        List<String> wrong = Stream.of(
                        quote != null && !run.hasQuote(quote) ? "quote" : "",
                        hasStep && !run.hasStep(written.path("step")) ? "step" : "",
                        key != null && !run.hasStateKey(key) ? "state_key" : "",
                        locator != null && !run.hasLocator(locator) ? "locator" : "")
                .filter(member -> !member.isEmpty())
                .toList();
        wrong.forEach(member -> invented.add("the " + member + " of a deduction for " + check));
        // A fault that is seen in a picture stands without the citations that were wrong.
        if (!wrong.isEmpty() && !run.hasPictures()) {
            return Optional.empty();
        }
        Severity severity = Stream.of(Severity.values())
                .filter(known ->
                        known.name().equalsIgnoreCase(written.path("severity").asText()))
                .findFirst()
                .orElse(Severity.MAJOR);
        Integer step = hasStep && !wrong.contains("step")
                ? Integer.valueOf(written.path("step").asInt())
                : null;
        return Optional.of(new Judging.Deduction(
                check,
                severity,
                written.path("message").asText(""),
                wrong.contains("quote") ? null : quote,
                step,
                wrong.contains("state_key") ? null : key,
                wrong.contains("locator") ? null : locator,
                run.region(written.path("region")).orElse(null)));
    }

    private static @Nullable String cited(JsonNode member) {
        return member.asText("").isBlank() ? null : member.asText();
    }

    private static JsonNode object(String answer) throws Misfit {
        return Json.parseUnambiguous(answer)
                .or(() -> FENCED.matcher(answer)
                        .results()
                        .findFirst()
                        .flatMap(fenced -> Json.parseUnambiguous(fenced.group(1))))
                .filter(JsonNode::isObject)
                .orElseThrow(() -> new Misfit("the answer is not one JSON object"));
    }
}
