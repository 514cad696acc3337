package dev.rehearse.verdict;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether what a judge cites really stands in the run. It belongs to one thread. */
final class Citations {
    private static final Pattern SPACING = Pattern.compile("\\\\++[nrt]?|\\s++");
    private static final Pattern INDEX = Pattern.compile("\\[['\"]?([^\\[\\]'\"]++)['\"]?]");

    private final Evidence evidence;
    private @Nullable String events;
    private @Nullable String world;

    Citations(Evidence evidence) {
        this.evidence = evidence;
    }

    /** Whatever its case, spacing and JSON escapes. */
    boolean hasQuote(String quote) {
        if (events == null) {
            events = folded(evidence.conversation(Evidence.WHOLE)) + folded(evidence.changes(Evidence.WHOLE));
        }
        if (contains(events, quote)) {
            return true;
        }
        // The state and the diff may be megabytes, and are seldom quoted.
        if (world == null) {
            world = folded(evidence.world())
                    + folded(evidence.sandbox.diff(Evidence.WHOLE))
                    + folded(evidence.sandbox.quotable().collect(joining()));
        }
        return contains(world, quote);
    }

    boolean hasPictures() {
        return !evidence.views.isEmpty();
    }

    /** Nothing, for a box that is in no image that was shown. */
    Optional<Judging.Region> region(JsonNode box) {
        int image = evidence.views.size() == 1 ? 1 : box.path("image").asInt();
        return image >= 1 && image <= evidence.views.size()
                ? evidence.views.get(image - 1).locate(box)
                : Optional.empty();
    }

    boolean hasStep(JsonNode step) {
        return step.canConvertToExactIntegral()
                && step.asDouble() >= 1
                && step.asDouble() <= evidence.run.steps().size();
    }

    boolean hasStateKey(String key) {
        String dotted = INDEX.matcher(key).replaceAll(".$1");
        return Stream.of(evidence.run.state(), evidence.run.stateBefore())
                .filter(Objects::nonNull)
                .anyMatch(state -> holds(state, dotted) || holds(Json.object().set("state", state), dotted));
    }

    boolean hasLocator(String locator) {
        String page = evidence.run.page();
        return page != null && contains(folded(page), locator);
    }

    /** A member's own name may have dots in it, so each dot is tried. */
    private static boolean holds(JsonNode value, String key) {
        for (int dot = key.indexOf('.'); dot >= 0 && value.isContainerNode(); dot = key.indexOf('.', dot + 1)) {
            if (holds(member(value, key.substring(0, dot)), key.substring(dot + 1))) {
                return true;
            }
        }
        return !member(value, key).isMissingNode();
    }

    private static JsonNode member(JsonNode value, String name) {
        return value.isArray() && name.matches("\\d{1,9}") ? value.path(Integer.parseInt(name)) : value.path(name);
    }

    private static boolean contains(String folded, String cited) {
        String wanted = folded(cited);
        return !wanted.isEmpty() && folded.contains(wanted);
    }

    private static String folded(List<ObjectNode> lines) {
        return folded(lines.stream().map(Json::text).collect(joining()));
    }

    private static String folded(String text) {
        return SPACING.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("").replace('’', '\'');
    }
}
