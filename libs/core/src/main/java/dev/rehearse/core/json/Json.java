package dev.rehearse.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** The one JSON mapping of files, messages and the API: snake_case names, ISO 8601 times, no null members. */
public final class Json implements LazyMapper {
    public static final int MAX_DEPTH = 200;

    private Json() {}

    public static ObjectMapper configure(ObjectMapper mapper) {
        // Stored documents wrap what was read, so they may nest a little deeper than any input.
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(3 * MAX_DEPTH)
                        .maxStringLength(100_000_000)
                        .build());
        return mapper.setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .setDefaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
                .registerModule(new JavaTimeModule())
                .configure(com.fasterxml.jackson.databind.cfg.EnumFeature.WRITE_ENUMS_TO_LOWERCASE, true)
                .setConfig(mapper.getDeserializationConfig().with(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS))
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static byte[] bytes(Object value) {
        try {
            return value instanceof JsonNode tree ? JsonTrees.bytes(tree) : MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(Object value) {
        return new String(bytes(value), UTF_8);
    }

    public static <T> T read(byte[] json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        return read(json.getBytes(UTF_8), type);
    }

    /** For a user's copy of a record: every component must be there, unless it is marked as one that may be null. */
    public static <T> T readWhole(JsonNode tree, Class<T> type) throws IOException {
        T value = MAPPER.treeToValue(tree, type);
        Records.checkWhole(value);
        return value;
    }

    /** The one JSON value that the whole text is, if it is one. */
    public static Optional<JsonNode> parse(String text) {
        return parse(text, false);
    }

    /** Like {@link #parse(String)}, but an object that gives one key twice is no value. */
    public static Optional<JsonNode> parseUnambiguous(String text) {
        return parse(text, true);
    }

    private static Optional<JsonNode> parse(String text, boolean uniqueKeys) {
        String value = text.strip();
        // Most texts are prose, and an exception for each would be slow.
        if (!mayBeJson(value)) {
            return Optional.empty();
        }
        try (JsonParser parser = JsonTrees.FACTORY.createParser(value)) {
            JsonNode node = JsonTrees.next(parser.configure(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, uniqueKeys));
            return parser.nextToken() == null ? Optional.ofNullable(node) : Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static boolean mayBeJson(String value) {
        return !value.isEmpty()
                && switch (value.charAt(0)) {
                    case '{', '[', '"' -> true;
                    case 't', 'f', 'n' -> value.length() <= "false".length();
                    default ->
                        Character.isDigit(value.charAt(value.length() - 1))
                                && "-0123456789".indexOf(value.charAt(0)) >= 0;
                };
    }

    public static JsonNode parseOrText(String text) {
        Optional<JsonNode> value = parse(text);
        return value.isPresent() ? value.get() : TextNode.valueOf(text);
    }

    /** A text as it stands, and anything else as JSON. */
    public static String plain(JsonNode value) {
        return value.isTextual() ? value.asText() : text(value);
    }
}
