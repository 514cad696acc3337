package dev.rehearse.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded damage to a sample's bytes or values. FUZZ_SEED and FUZZ_TRIES make a longer search of a test that uses it. */
public final class Mutations {
    private static final List<JsonNode> ODD_VALUES = Stream.concat(
                    Stream.of("""
                            null true 0 -1 0.5 1e308 -1e999 2147483647 2147483648 9223372036854775807 \
                            -9223372036854775808 99999999999999999999999 [] {} [null] [[]] [{}] {"":null} [1,"a"]\
                            """.split(" ")).map(Json::parseOrText),
                    Stream.of(
                                    "",
                                    " ",
                                    "\0",
                                    "\ud800",
                                    "\n",
                                    "(",
                                    "[",
                                    "*",
                                    "**/{a",
                                    "\\",
                                    "%",
                                    "%s",
                                    "$1",
                                    "/",
                                    "../..",
                                    "a/",
                                    "{{",
                                    "{{ a }}",
                                    "{a}",
                                    "{\"a\":",
                                    "-1",
                                    "NaN",
                                    "1e999",
                                    "0s",
                                    "99999999999999999999d",
                                    "9999999999999d",
                                    "99999999999999999999",
                                    "+999999999-12-31T23:59:59Z",
                                    "0000-00-00",
                                    "#/$ref",
                                    "#",
                                    "a".repeat(20_000),
                                    "(".repeat(5000),
                                    " ".repeat(20_000) + "a")
                            .map(TextNode::valueOf))
            .map(JsonNode.class::cast)
            .toList();

    private static final String PUNCTUATION = "{}[]\",:;&*!|>#-\\\t\r\n\0 ";

    private final Random random = new Random(setting("FUZZ_SEED", 1));

    public static int tries(int usual) {
        return setting("FUZZ_TRIES", usual);
    }

    public byte[] ofBytes(byte[] sample) {
        byte[] bytes = sample;
        for (int left = random.nextInt(3); left >= 0 && bytes.length > 0; left--) {
            int from = random.nextInt(bytes.length);
            int to = Math.min(bytes.length, from + 1 + random.nextInt(random.nextBoolean() ? 4 : 60));
            int source = random.nextInt(bytes.length);
            bytes = switch (random.nextInt(7)) {
                case 0 -> Arrays.copyOf(bytes, from);
                case 1 -> spliced(bytes, from, to, new byte[0]);
                case 2 -> spliced(bytes, from, from + 1, new byte[] {(byte) random.nextInt(256)});
                case 3 -> spliced(bytes, from, from + 1, new byte[] {(byte) (bytes[from] ^ (1 << random.nextInt(8)))});
                case 4 -> spliced(bytes, from, from, Arrays.copyOfRange(bytes, source, source + to - from));
                case 5 -> spliced(bytes, from, to, Json.plain(any(ODD_VALUES)).getBytes(UTF_8));
                default ->
                    spliced(bytes, from, from, new byte[] {
                        (byte) PUNCTUATION.charAt(random.nextInt(PUNCTUATION.length()))
                    });
            };
        }
        return bytes;
    }

    /** It stays JSON, and so gets past the parser. */
    public JsonNode ofValues(JsonNode sample) {
        JsonNode copy = sample.deepCopy();
        for (int left = random.nextInt(2); left >= 0; left--) {
            List<JsonNode> values = new ArrayList<>();
            List<JsonNode> holders = new ArrayList<>();
            collect(copy, values, holders);
            if (!holders.isEmpty()) {
                change(
                        any(holders),
                        any(random.nextInt(3) == 0 ? values : ODD_VALUES).deepCopy());
            }
        }
        return copy;
    }

    private void change(JsonNode holder, JsonNode value) {
        int place = random.nextInt(holder.size());
        boolean remove = random.nextInt(6) == 0;
        if (holder instanceof ObjectNode object) {
            String key = object.propertyStream().toList().get(place).getKey();
            JsonNode old = object.replace(key, value);
            if (remove) {
                object.remove(key);
            } else if (random.nextInt(8) == 0) {
                object.remove(key);
                object.set(value.asText(), old);
            } else if (old.isTextual() && random.nextInt(4) == 0) {
                object.put(key, new String(ofBytes(old.asText().getBytes(UTF_8)), UTF_8));
            }
        } else if (remove) {
            ((ArrayNode) holder).remove(place);
        } else {
            ((ArrayNode) holder).set(place, value);
        }
    }

    /** A holder is listed once for each value in it. */
    private static void collect(JsonNode holder, List<JsonNode> values, List<JsonNode> holders) {
        for (JsonNode value : holder) {
            values.add(value);
            holders.add(holder);
            collect(value, values, holders);
        }
    }

    private JsonNode any(List<JsonNode> values) {
        return values.get(random.nextInt(values.size()));
    }

    private static byte[] spliced(byte[] bytes, int from, int to, byte[] middle) {
        byte[] result = Arrays.copyOf(bytes, bytes.length - (to - from) + middle.length);
        System.arraycopy(middle, 0, result, from, middle.length);
        System.arraycopy(bytes, to, result, from + middle.length, bytes.length - to);
        return result;
    }

    private static int setting(String variable, int usual) {
        String value = System.getenv(variable);
        return value == null ? usual : Integer.parseInt(value);
    }
}
