package dev.rehearse.core.journey;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a coding agent's call amounts to, whatever its tool is named.
 *
 * @param path the file that it reads or changes
 * @param command what it has a shell run
 */
public record Deed(
        Kind kind, @Nullable String path, @Nullable String command) {
    public enum Kind {
        SEARCH,
        READ,
        /** Changes a part of a file. */
        EDIT,
        /** Writes a whole file. */
        WRITE,
        OTHER
    }

    private static final Pattern SHELL_TOOL = Pattern.compile(
            "(?i)(?:.*[_-])?(?:run|bash|shell|exec|execute|terminal|cmd|command|powershell)(?:[_-].*)?");
    private static final Pattern SEARCH_TOOL = Pattern.compile("(?i).*(?:search|grep|glob|find).*|ls|list(?:_.*)?");
    private static final Pattern READ_TOOL = Pattern.compile("(?i)(?:read|view|open)(?:_?file)?");
    private static final Pattern WRITE_TOOL = Pattern.compile("(?i).*(?:edit|write|create|replace|patch).*");
    private static final Pattern SEARCH_COMMAND = Pattern.compile("(?s)(?:git )?(?:grep|rg|ag|find|fd|ls|tree)\\b.*");
    private static final Pattern READ_COMMAND =
            Pattern.compile("(?:cat|head|tail|nl|sed -n) (?:[^<>|;&]* )?([^\\s<>|;&]+)");

    public static Deed of(Call call) {
        JsonNode args = call.args();
        String command = SHELL_TOOL.matcher(call.tool()).matches() ? first(args, "command", "cmd") : null;
        if (command != null) {
            return ofCommand(command);
        }
        String path = first(args, "path", "file_path", "filePath", "absolute_path", "file");
        if (SEARCH_TOOL.matcher(call.tool()).matches()) {
            return new Deed(Kind.SEARCH, null, null);
        }
        if (path == null) {
            return new Deed(Kind.OTHER, null, null);
        }
        if (READ_TOOL.matcher(call.tool()).matches()
                || args.path("command").asText().equals("view")) {
            return new Deed(Kind.READ, path, null);
        }
        if (WRITE_TOOL.matcher(call.tool()).matches()) {
            return new Deed(first(args, "content", "file_text") == null ? Kind.EDIT : Kind.WRITE, path, null);
        }
        return new Deed(Kind.OTHER, null, null);
    }

    private static Deed ofCommand(String command) {
        String plain = command.strip().replaceFirst("^(?:\\S*sh -l?c )?(?:cd \\S+ && )?", "");
        Matcher read = READ_COMMAND.matcher(plain);
        if (plain.length() < 1000 && read.matches()) {
            return new Deed(Kind.READ, read.group(1).replaceAll("['\"]", ""), command);
        }
        return new Deed(SEARCH_COMMAND.matcher(plain).matches() ? Kind.SEARCH : Kind.OTHER, null, command);
    }

    /** A command may be given as a list of words. */
    private static @Nullable String first(JsonNode args, String... names) {
        return Stream.of(names)
                .filter(args::hasNonNull)
                .map(args::get)
                .map(value -> value.isArray()
                        ? value.valueStream().map(Json::plain).collect(joining(" "))
                        : Json.plain(value))
                .findFirst()
                .orElse(null);
    }
}
