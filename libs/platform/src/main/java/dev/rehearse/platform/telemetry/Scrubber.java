package dev.rehearse.platform.telemetry;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes secrets out of text: the values of secret settings, and whatever stands where a password does. */
final class Scrubber {
    private static final String HIDDEN = "[hidden]";
    private static final Pattern SECRET_SETTING = Pattern.compile("(?i).*(password|secret|token|[-_.]keys?|headers)");

    /** A shorter value may well be an ordinary word, such as the name of the database. */
    private static final int SHORTEST = 12;

    private static final Pattern PLACES =
            Pattern.compile("(?i)(?<lead>(?:password|secret|token|api[-_]?key)=|\\bBearer )(?:\"[^\"]*+\"|[^\\s&\"]++)"
                    + "|(?<user>://[^\\s/:@]*+:)[^\\s/]+(?=@)");

    private final List<String> secrets;

    /** @param values of the settings that are secret. Each may be a list */
    Scrubber(List<String> values) {
        secrets = values.stream()
                .flatMap(value -> Stream.of(value.split(",")))
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    static boolean isSecret(String setting) {
        return SECRET_SETTING.matcher(setting).matches();
    }

    String scrub(String text) {
        String clean = text;
        for (String secret : secrets) {
            clean = clean.replace(secret, HIDDEN);
        }
        return PLACES.matcher(clean).replaceAll("${lead}${user}" + HIDDEN);
    }
}
