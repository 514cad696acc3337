package dev.rehearse.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.suite.SuiteBundle;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Replaces e-mail addresses, phone numbers and card numbers. Within a project the same value always gets the same mask,
 * however it is spaced, and a mask is never masked again. So rules and replays that match values up still work.
 *
 * @param key the project's own, so that nobody can find a value by masking guesses; null when masking is off
 */
public record Masks(@Nullable String key) {
    public static final Masks OFF = new Masks(null);

    private static final String DOMAIN = "@masked.invalid";
    private static final String COUNTRY = "+999";

    /** Also right after an escape such as \n, since tool arguments are JSON within text. */
    private static final String START = "(?:(?<![\\p{L}\\p{N}_\\\\])|(?<=\\\\[ntr])|(?<=\\\\u\\p{XDigit}{4}))";

    /** As Python writes any letter beyond ASCII in JSON. */
    private static final Pattern ESCAPED_LETTER =
            Pattern.compile("(?i)(?<!\\\\)\\\\u(?!00[0-9]|d[89a-f])(\\p{XDigit}{4})");

    private static final Pattern PERSONAL = Pattern.compile(START + "(?:"
            + "(?<email>[\\p{L}\\p{N}_][\\p{L}\\p{N}_.%+'-]{0,63}+@(?:[\\p{L}\\p{N}-]{1,63}+\\.){1,8}\\p{L}{2,24})"
            + "|(?<!\\d[.-])(?:(?<card>[2-6]\\d{12,18}+|[2-6]\\d{3}(?<gap>[ -])(?:\\d{4}\\k<gap>\\d{4}\\k<gap>\\d{4}|\\d{6}\\k<gap>\\d{4,5}))"
            + "|(?<phone>\\+1[ .-]?\\(?\\d{3}\\)?[ .-]?\\d{3}[ .-]?\\d{4}|\\+[2-9]\\d{7,14}+|\\+[2-9]\\d{0,2}(?:[ .-]?\\(\\d{1,4}\\))?(?:[ .-]?\\d){6,12}"
            + "|(?:1[ .-])?(?:\\(\\d{3}\\) ?|\\d{3}[ .-])\\d{3}[ .-]\\d{4}|0\\d{2,4}[ -]\\d{3,4}[ -]?\\d{3,4}))"
            + "(?![\\p{L}\\p{N}_]|[.-]\\d))");

    public String mask(String text) {
        if (key == null) {
            return text;
        }
        String spelt = ESCAPED_LETTER
                .matcher(text)
                .replaceAll(escape -> Character.toString(Integer.parseInt(escape.group(1), 16)));
        String masked = PERSONAL.matcher(spelt).replaceAll(found -> Matcher.quoteReplacement(maskOf(found)));
        return masked.equals(spelt) ? text : masked;
    }

    /** Keys and numbers too. */
    public JsonNode mask(JsonNode value) {
        if (key == null) {
            return value;
        }
        if (value.isObject()) {
            ObjectNode masked = Json.object();
            value.forEachEntry((name, member) -> masked.set(mask(name), mask(member)));
            return masked;
        }
        if (value.isArray()) {
            return Json.array().addAll(value.valueStream().map(this::mask).toList());
        }
        if (value.isIntegralNumber()) {
            return Json.parseOrText(mask(value.asText()));
        }
        Optional<JsonNode> inner =
                value.isTextual() ? Json.parse(value.asText()).filter(JsonNode::isContainerNode) : Optional.empty();
        if (inner.isPresent()) {
            JsonNode masked = mask(inner.get());
            return masked.equals(inner.get()) ? value : TextNode.valueOf(Json.text(masked));
        }
        return value.isTextual() ? TextNode.valueOf(mask(value.asText())) : value;
    }

    public <T> T mask(T value, Class<T> type) {
        return key == null ? value : Json.read(Json.bytes(mask(Json.tree(value))), type);
    }

    /** Every file but a repository, and a PDF, whose text is masked when a batch reads it. */
    public SuiteBundle mask(SuiteBundle suite) {
        if (key == null) {
            return suite;
        }
        SortedMap<String, byte[]> files = new TreeMap<>();
        suite.files()
                .forEach((name, content) -> files.put(
                        mask(name),
                        TextFiles.extension(name).equals("pdf") || Snapshot.isEntry(name)
                                ? content
                                : mask(TextFiles.text(name, TextFiles.gunzipped(name, content)))
                                        .getBytes(UTF_8)));
        return new SuiteBundle(mask(suite.file()), files);
    }

    private String maskOf(MatchResult found) {
        String text = found.group();
        if (found.group("email") != null) {
            return text.endsWith(DOMAIN) ? text : "m" + digits(text.toLowerCase(Locale.ROOT), 15) + DOMAIN;
        }
        String number = text.replace("(0)", "").replaceAll("\\D", "");
        if (found.group("card") != null) {
            // No card starts with 9, and a mask of digits is still a number where the card was one.
            return passesLuhn(number) ? "9" + digits(number, 15) : text;
        }
        boolean northAmerican = number.length() == 10 && !text.startsWith("+") && !number.startsWith("0");
        return text.startsWith(COUNTRY) || number.length() < 8
                ? text
                : COUNTRY + digits(northAmerican ? "1" + number : number, 12);
    }

    private String digits(String value, int count) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(requireNonNull(key).getBytes(UTF_8), "HmacSHA256"));
            String all = new BigInteger(1, mac.doFinal(value.getBytes(UTF_8))).toString();
            return all.substring(all.length() - count);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has HMAC-SHA256", e);
        }
    }

    private static boolean passesLuhn(String number) {
        int sum = 0;
        for (int place = 0; place < number.length(); place++) {
            int digit = (number.charAt(number.length() - 1 - place) - '0') << (place % 2);
            sum += digit > 9 ? digit - 9 : digit;
        }
        return sum % 10 == 0;
    }

    @Override
    public String toString() {
        return key == null ? "no masks" : "masks";
    }
}
