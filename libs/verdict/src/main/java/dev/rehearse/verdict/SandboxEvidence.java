package dev.rehearse.verdict;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run left in its sandbox, as lines of the record. Times and logs are left out, so that equal runs read the same. */
final class SandboxEvidence {
    /** A patch is cut into pieces, so that each window of a long run knows which file it shows. */
    private static final int LONGEST_PIECE = 2000;

    private static final int LONGEST_REASON = 300;

    private final @Nullable SandboxRecord sandbox;
    private final List<ChangedFile> files;

    SandboxEvidence(@Nullable SandboxRecord sandbox) {
        this.sandbox = sandbox;
        this.files = sandbox == null ? List.of() : requireNonNullElse(sandbox.diff(), List.of());
    }

    /** Those that did not pass come first, since a window may have room for only a few. */
    Stream<ObjectNode> verification(int longestValue) {
        return Stream.ofNullable(sandbox)
                .flatMap(present -> present.verification().stream())
                .sorted(Comparator.comparing(check -> check.outcome() == Outcome.PASS))
                .map(check -> line(check, longestValue));
    }

    Stream<ObjectNode> files(int longestValue) {
        Stream<ObjectNode> ignored = sandbox == null || sandbox.ignored().isEmpty()
                ? Stream.empty()
                : Stream.of(Json.object()
                        .<ObjectNode>set(
                                "changed_but_ignored_by_git",
                                Lines.shortened(Json.tree(sandbox.ignored()), longestValue)));
        return Stream.concat(files.stream().map(SandboxEvidence::line), ignored);
    }

    /** @param longestPatch to which the patch of each file is shortened */
    List<ObjectNode> diff(int longestPatch) {
        List<ObjectNode> lines = new ArrayList<>();
        for (ChangedFile file : files) {
            String patch = Lines.shortened(TextNode.valueOf(requireNonNullElse(file.patch(), "")), longestPatch)
                    .asText();
            for (int start = 0, end; start < patch.length(); start = end) {
                end = endOfPiece(patch, start);
                lines.add(Json.object().put("diff", file.path()).put("patch", patch.substring(start, end)));
            }
        }
        return lines;
    }

    Optional<String> noteOnShortening(int longestPatch) {
        long shortened =
                patches().filter(patch -> patch.length() > longestPatch).count();
        return shortened == 0
                ? Optional.empty()
                : Optional.of("to fit the budget, the diff of " + Words.count(shortened, "file") + " was shortened to "
                        + Words.count(longestPatch, "character"));
    }

    /** As a judge may quote it: with the signs of the diff, or as the code reads. */
    Stream<String> quotable() {
        return Stream.concat(patches(), patches().map(patch -> patch.replaceAll("(?md)^-.*|^\\+", "")));
    }

    /** What is not there, lest silence be taken for success. */
    List<ObjectNode> gaps() {
        List<ObjectNode> lines = new ArrayList<>();
        if (sandbox != null && files.isEmpty()) {
            lines.add(Json.object().put("diff", sandbox.diff() == null ? "unknown: it could not be taken" : "empty"));
        }
        if (sandbox != null && sandbox.verification().isEmpty()) {
            lines.add(Json.object().put("verification", "none was run"));
        }
        return lines;
    }

    private Stream<String> patches() {
        return files.stream().flatMap(file -> Stream.ofNullable(file.patch()));
    }

    private static int endOfPiece(String patch, int start) {
        if (patch.length() - start <= LONGEST_PIECE) {
            return patch.length();
        }
        int wholeLines = patch.substring(start, start + LONGEST_PIECE).lastIndexOf('\n') + 1;
        return wholeLines > 0 ? start + wholeLines : Tokens.boundary(patch, start + LONGEST_PIECE);
    }

    private static ObjectNode line(ChangedFile file) {
        ObjectNode line = Json.object().put("file", file.path()).put("was", Words.name(file.status()));
        return file.patch() == null
                ? line.put("binary", true)
                : line.put("lines", "+" + file.added() + " -" + file.removed());
    }

    private static ObjectNode line(SandboxRecord.Verified check, int longestValue) {
        ObjectNode line = Json.object().put("verification", check.name()).put("outcome", Words.name(check.outcome()));
        line.set("command", Lines.shortened(TextNode.valueOf(check.command()), longestValue));
        // Tests that run side by side end in any order.
        List<String> failed = check.tests().stream()
                .filter(test -> test.outcome() == Outcome.FAIL)
                .map(test -> test.message() == null ? test.name() : test.name() + ": " + withoutLog(test.message()))
                .sorted()
                .toList();
        if (!failed.isEmpty()) {
            return line.set("failed_tests", Lines.shortened(Json.tree(failed), longestValue));
        }
        return check.message() == null ? line : line.put("why", withoutLog(check.message()));
    }

    private static String withoutLog(String message) {
        return Words.shorten(message.strip().lines().findFirst().orElse(""), LONGEST_REASON);
    }
}
