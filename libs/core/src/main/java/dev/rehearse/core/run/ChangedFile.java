package dev.rehearse.core.run;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the agent did to one file.
 *
 * @param added lines, as is removed
 * @param patch its hunks in unified form; null for a binary file
 */
public record ChangedFile(
        String path,
        Status status,
        int added,
        int removed,
        @Nullable String patch) {
    public enum Status {
        ADDED,
        MODIFIED,
        DELETED
    }

    public static ChangedFile of(String path, Status status, @Nullable String patch) {
        return new ChangedFile(
                path, status, lines(patch, "+").size(), lines(patch, "-").size(), patch);
    }

    public List<String> addedLines() {
        return lines(patch, "+");
    }

    public List<String> removedLines() {
        return lines(patch, "-");
    }

    /** Only a line feed ends a line, as in git. */
    private static List<String> lines(@Nullable String patch, String sign) {
        return Stream.of(requireNonNullElse(patch, "").split("\n", -1))
                .filter(line -> line.startsWith(sign))
                .map(line -> line.substring(1))
                .toList();
    }
}
