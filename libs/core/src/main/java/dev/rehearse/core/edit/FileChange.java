package dev.rehearse.core.edit;

import dev.rehearse.core.compare.Aligned;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.suite.SuiteBundle;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one of a suite's files differs between two versions.
 *
 * @param lines null for a PDF, and for a file that is too long to show. A repository has one, which names its commit
 */
public record FileChange(String file, Kind change, @Nullable List<Aligned> lines) {
    private static final int MAX_BYTES = 500_000;
    private static final int MAX_LINES = 10_000;

    public enum Kind {
        ADDED,
        CHANGED,
        REMOVED
    }

    /** The suite's own file comes first. */
    public static List<FileChange> between(SuiteBundle before, SuiteBundle after) {
        return Stream.of(
                        Set.of(after.file()),
                        after.files().keySet(),
                        before.files().keySet())
                .flatMap(Set::stream)
                .distinct()
                .filter(file ->
                        !Arrays.equals(before.files().get(file), after.files().get(file)))
                .map(file -> new FileChange(
                        file,
                        !before.files().containsKey(file)
                                ? Kind.ADDED
                                : after.files().containsKey(file) ? Kind.CHANGED : Kind.REMOVED,
                        lines(before, file)
                                .flatMap(old -> lines(after, file).map(now -> Aligned.of(old, now)))
                                .orElse(null)))
                .toList();
    }

    private static Optional<List<String>> lines(SuiteBundle suite, String file) {
        byte[] content = suite.files().get(file);
        if (content == null) {
            return Optional.of(List.of());
        }
        if (Snapshot.isEntry(file)) {
            return Snapshot.of(content).map(snapshot -> List.of("commit " + snapshot.commit()));
        }
        if (content.length > MAX_BYTES
                || TextFiles.isGzipped(content)
                || TextFiles.extension(file).equals("pdf")) {
            return Optional.empty();
        }
        try {
            return Optional.of(suite.text(file).lines().toList()).filter(lines -> lines.size() <= MAX_LINES);
        } catch (BadInput notText) {
            return Optional.empty();
        }
    }
}
