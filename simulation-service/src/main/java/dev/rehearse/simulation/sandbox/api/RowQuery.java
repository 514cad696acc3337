package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Filters, sorts and pages a collection, by REST's query or GraphQL's arguments. */
final class RowQuery {

    static final Set<String> CONTROLS = Set.of("sort", "limit", "offset");
    private static final int MAX_SORT_FIELDS = 10;

    private static final Comparator<JsonNode> VALUES = Comparator.comparing((JsonNode value) -> !value.isNumber())
            .thenComparingDouble(value -> value.isNumber() ? value.asDouble() : 0)
            .thenComparing((JsonNode value) -> value.isNumber() ? "" : value.asText());

    /** @param total the matching rows on all pages */
    record Page(ArrayNode rows, int total) {}

    private RowQuery() {}

    /** @param query a field with a list may have any of its values */
    static Page select(Rows rows, JsonNode query) {
        List<Predicate<JsonNode>> filters = query.propertyStream()
                .filter(filter -> !CONTROLS.contains(filter.getKey()))
                .map(filter -> equalTo(filter.getKey(), filter.getValue()))
                .toList();
        List<JsonNode> matching = new ArrayList<>(rows.all());
        filters.forEach(filter -> matching.removeIf(filter.negate()));
        order(query.path("sort")).ifPresent(matching::sort);
        ArrayNode page = Json.array();
        matching.stream()
                .skip(whole(query, "offset", 0, 0, Integer.MAX_VALUE))
                .limit(whole(query, "limit", Integer.MAX_VALUE, 0, Integer.MAX_VALUE))
                .forEach(page::add);
        return new Page(page, matching.size());
    }

    static int whole(JsonNode query, String name, int fallback, int least, int most) {
        if (!query.has(name)) {
            return fallback;
        }
        String written = Json.plain(query.get(name));
        if (!written.matches("\\d{1,10}") || Long.parseLong(written) < least || Long.parseLong(written) > most) {
            throw new Refusal(
                    400,
                    name + " must be a whole number from " + least + " to " + most + ", not '"
                            + Words.shorten(written, 40) + "'.");
        }
        return Integer.parseInt(written);
    }

    /** A query has only text, so 7 finds both the number and the text. */
    private static Predicate<JsonNode> equalTo(String field, JsonNode wanted) {
        Set<String> keys = new HashSet<>();
        items(wanted).forEach(value -> {
            keys.add(JsonValues.key(TextNode.valueOf(Json.plain(value))));
            keys.add(JsonValues.key(Json.parseOrText(Json.plain(value))));
        });
        Function<JsonNode, JsonNode> read = reader(field);
        return row -> keys.contains(JsonValues.key(read.apply(row)));
    }

    private static Optional<Comparator<JsonNode>> order(JsonNode sort) {
        List<String> fields = items(sort)
                .flatMap(each -> ApiRequest.parts(each.asText(), ",").stream())
                .toList();
        if (fields.size() > MAX_SORT_FIELDS) {
            throw new Refusal(400, "sort may name at most " + MAX_SORT_FIELDS + " fields.");
        }
        return fields.stream().map(RowQuery::orderBy).reduce(Comparator::thenComparing);
    }

    /** Rows that lack the field come last, in either direction. */
    private static Comparator<JsonNode> orderBy(String field) {
        boolean descending = field.startsWith("-");
        return Comparator.comparing(
                reader(descending ? field.substring(1) : field),
                Comparator.comparing(JsonNode::isNull).thenComparing(descending ? VALUES.reversed() : VALUES));
    }

    /** Reads a field such as address.city, which is null where a row lacks it. */
    private static Function<JsonNode, JsonNode> reader(String field) {
        List<String> steps = ApiRequest.parts(field, "\\.");
        return row -> {
            JsonNode value = row;
            for (String step : steps) {
                value = value.path(step);
            }
            return value.isMissingNode() ? NullNode.getInstance() : value;
        };
    }

    private static Stream<JsonNode> items(JsonNode value) {
        return value.isArray() ? value.valueStream() : Stream.of(value);
    }
}
