package dev.rehearse.simulation.sandbox.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.run.ChangedFile;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A diff as git writes it, file by file. Its text has one character for each byte, so that any file comes through whole. */
public record Patch(List<Part> parts) {
    private static final String HEADER = "diff --git ";

    public record Part(String path, String text) {}

    static Patch of(byte[] diff) {
        // Every line of a file's content has a sign before it, so none is taken for a header.
        return new Patch(Stream.of(new String(diff, StandardCharsets.ISO_8859_1).split("(?<=\n)(?=" + HEADER + ")", -1))
                .filter(text -> !text.isEmpty())
                .map(text -> new Part(pathOf(text), text))
                .toList());
    }

    public List<String> paths() {
        return parts.stream().map(Part::path).distinct().toList();
    }

    public Patch without(Predicate<String> paths) {
        return new Patch(parts.stream().filter(part -> !paths.test(part.path())).toList());
    }

    public byte[] bytes() {
        return parts.stream().map(Part::text).collect(joining()).getBytes(StandardCharsets.ISO_8859_1);
    }

    public List<ChangedFile> files() {
        return parts.stream().map(Patch::change).toList();
    }

    private static ChangedFile change(Part part) {
        String text = part.text();
        int hunks = text.indexOf("\n@@ ");
        String head = hunks < 0 ? text : text.substring(0, hunks);
        ChangedFile.Status status = head.contains("\nnew file mode ")
                ? ChangedFile.Status.ADDED
                : head.contains("\ndeleted file mode ") ? ChangedFile.Status.DELETED : ChangedFile.Status.MODIFIED;
        String patch = hunks < 0 ? "" : decoded(text.substring(hunks + 1)).replace("\0", "");
        return ChangedFile.of(part.path(), status, head.contains("\nGIT binary patch\n") ? null : patch);
    }

    /** Without renames, a header names the same path twice. */
    private static String pathOf(String text) {
        String both = text.substring(HEADER.length(), text.indexOf('\n'));
        String first = both.substring(0, both.length() / 2);
        if (first.startsWith("\"")) {
            first = first.substring(1, first.length() - 1)
                    .replaceAll("\\G((?:[^\\\\]|\\\\[^av])*+)\\\\a", "$1\\\\007")
                    .replaceAll("\\G((?:[^\\\\]|\\\\[^v])*+)\\\\v", "$1\\\\013")
                    .translateEscapes();
        }
        return decoded(first.substring("a/".length()));
    }

    private static String decoded(String bytes) {
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), UTF_8);
    }
}
