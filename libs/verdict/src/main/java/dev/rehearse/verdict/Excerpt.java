package dev.rehearse.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The parts of a large state or page that bear most on a run: those that share rare words with it. */
final class Excerpt {

    private static final int LONGEST_PART = 400;
    private static final int MEMBERS_OF_A_PART = 20;

    private final String subject;
    private final List<String> lines;
    private final List<Integer> bestFirst;

    private Excerpt(String subject, List<String> lines, Set<String> focus) {
        this.subject = subject;
        this.lines = lines;
        List<Set<String>> shared =
                lines.stream().map(line -> words(line, focus::contains)).toList();
        Map<String, Double> frequency = new HashMap<>();
        shared.forEach(words -> words.forEach(word -> frequency.merge(word, 1.0, Double::sum)));
        double[] weight = shared.stream()
                .mapToDouble(words -> words.stream()
                        .mapToDouble(word -> 1 / frequency.getOrDefault(word, 1.0))
                        .sum())
                .toArray();
        this.bestFirst = IntStream.range(0, lines.size())
                .boxed()
                .sorted(Comparator.comparingDouble(index -> -weight[index]))
                .toList();
    }

    /** Of the state and the page, where the run has them. */
    static List<Excerpt> of(Evidence evidence, String criteria) {
        if (evidence.world().isEmpty()) {
            return List.of();
        }
        Set<String> focus = words(criteria + " " + Lines.of(evidence.conversation(LONGEST_PART)), word -> true);
        List<Excerpt> excerpts = new ArrayList<>();
        if (evidence.hasState()) {
            List<String> parts = new ArrayList<>();
            addParts("", requireNonNull(evidence.run.state()), parts);
            excerpts.add(new Excerpt("state", parts, focus));
        }
        String page = evidence.run.page();
        if (page != null) {
            List<String> elements = page.lines()
                    .map(line -> Lines.of(
                            "page",
                            Lines.shortened(TextNode.valueOf(line.strip()), LONGEST_PART)
                                    .asText()))
                    .toList();
            excerpts.add(new Excerpt("page", elements, focus));
        }
        return excerpts;
    }

    /** They share the room, and what one does not need goes to the next. */
    static String within(List<Excerpt> excerpts, int room, Collection<String> notes) {
        StringBuilder shown = new StringBuilder();
        for (int index = 0; index < excerpts.size(); index++) {
            int left = room - Tokens.count(shown.toString());
            shown.append(excerpts.get(index).best(left / (excerpts.size() - index), notes));
        }
        return shown.toString();
    }

    /** As many of the best parts as fit, in their own order. */
    private String best(int room, Collection<String> notes) {
        String caveat = Lines.of(subject, "shortened: only some parts are shown");
        int left = room - Tokens.count(caveat);
        SortedSet<Integer> kept = new TreeSet<>();
        for (int index : bestFirst.subList(0, Math.clamp(room, 0, bestFirst.size()))) {
            if (Tokens.fit(lines.get(index), left)) {
                left -= Tokens.count(lines.get(index));
                kept.add(index);
            }
        }
        String shown = kept.stream().map(lines::get).collect(joining());
        if (kept.size() == lines.size() && !shown.contains(Lines.CUT)) {
            return shown;
        }
        notes.add("to fit the budget, the " + subject + " was shortened to " + kept.size() + " of its "
                + Words.count(lines.size(), "part"));
        return left < 0 ? "" : caveat + shown;
    }

    private static void addParts(String key, JsonNode value, List<String> parts) {
        if (value.size() <= MEMBERS_OF_A_PART && value.valueStream().noneMatch(JsonNode::isContainerNode)) {
            String whole = part(key, value);
            JsonNode shown = whole.length() <= LONGEST_PART ? value : Lines.shortened(value, LONGEST_PART);
            if (!value.isContainerNode() || shown.isContainerNode()) {
                parts.add(shown.equals(value) ? whole : part(key, shown));
                return;
            }
        }
        String prefix = key.isEmpty() ? "" : key + ".";
        value.forEachEntry((name, member) -> addParts(prefix + name, member, parts));
        for (int index = 0; value.isArray() && index < value.size(); index++) {
            addParts(prefix + index, value.get(index), parts);
        }
    }

    private static String part(String key, JsonNode value) {
        return Lines.of(Json.object().put("state", key).<JsonNode>set("is", value));
    }

    /** Without a pattern, which took most of the time on a large state. */
    private static Set<String> words(String text, Predicate<String> wanted) {
        String lower = text.toLowerCase(Locale.ROOT);
        Set<String> words = new LinkedHashSet<>();
        int start = 0;
        for (int at = 0; at <= lower.length(); ) {
            int character = at < lower.length() ? lower.codePointAt(at) : ' ';
            int next = at + Character.charCount(character);
            if (!Character.isLetterOrDigit(character)) {
                if (at > start && wanted.test(lower.substring(start, at))) {
                    words.add(lower.substring(start, at));
                }
                start = next;
            }
            at = next;
        }
        return words;
    }
}
