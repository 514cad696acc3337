package dev.rehearse.core.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.text.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a {@link Snapshot} with the user's own git and credentials. Only clients do this, never a server. */
public final class Cloning {
    private static final String REMOTE = "[a-z+]+://.+|[\\w.-]+@[\\w.-]+:.+";

    private Cloning() {}

    /** A clone that fails gives a snapshot that holds git's log. */
    public static byte[] snapshot(Path suite, String repo, @Nullable String ref) {
        try {
            return repo.matches(REMOTE)
                    ? fetch(repo, requireNonNullElse(ref, "HEAD"))
                    : local(suite.toAbsolutePath().resolveSibling(repo).normalize(), ref);
        } catch (IOException | InvalidPathException e) {
            return new Snapshot("", "", Words.shorten(String.valueOf(e.getMessage()), 4000), List.of())
                    .with(new byte[0]);
        }
    }

    private static byte[] local(Path folder, @Nullable String ref) throws IOException {
        List<String> gaps = new ArrayList<>();
        List<String> changed = ref != null
                ? List.of()
                : text(folder, "--no-optional-locks", "status", "--porcelain", ".")
                        .lines()
                        .map(line -> line.strip().replaceFirst("^\\S+ +", ""))
                        .toList();
        if (!changed.isEmpty()) {
            gaps.add("changes that are not committed: " + Words.shorten(String.join(", ", changed), 200));
        }
        return pack(folder, requireNonNullElse(ref, "HEAD"), gaps);
    }

    private static byte[] fetch(String url, String ref) throws IOException {
        Path folder = Files.createTempDirectory("rehearse-clone");
        try {
            text(folder, "init", "--quiet", "--bare");
            text(folder, "fetch", "--quiet", "--depth=1", "--", url, ref);
            return pack(folder, "FETCH_HEAD", new ArrayList<>());
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static byte[] pack(Path folder, String ref, List<String> gaps) throws IOException {
        String commit = text(folder, "rev-parse", "--verify", "--end-of-options", ref + "^{commit}");
        String within = text(folder, "rev-parse", "--show-prefix");
        String tree = text(folder, "rev-parse", "--verify", commit + ":" + within);
        if (text(folder, "ls-tree", "-r", "--full-tree", tree).lines().anyMatch(line -> line.startsWith("160000"))) {
            gaps.add("the repository's submodules");
        }
        byte[] objects =
                git(folder, new byte[0], "rev-list", "--objects", "--no-walk", within.isEmpty() ? commit : tree);
        // One thread gives the same bytes each time, and so the same version of the suite.
        return new Snapshot(commit, tree, null, gaps)
                .with(git(folder, objects, "pack-objects", "--quiet", "--stdout", "--threads=1"));
    }

    private static String text(Path folder, String... arguments) throws IOException {
        return new String(git(folder, new byte[0], arguments), UTF_8).strip();
    }

    /** No command that is given input writes much before it has read it all. */
    private static byte[] git(Path folder, byte[] input, String... arguments) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(Stream.of("git", "-C", folder.toString()), Stream.of(arguments))
                        .toList());
        builder.environment().put("GIT_TERMINAL_PROMPT", "0");
        // A git hook sets these for its own repository.
        builder.environment().keySet().removeAll(Set.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
        Process git = builder.start();
        CompletableFuture<String> log = CompletableFuture.supplyAsync(
                () -> git.errorReader(UTF_8).lines().collect(joining("\n")),
                task -> Thread.ofPlatform().daemon().start(task));
        try (OutputStream in = git.getOutputStream()) {
            in.write(input);
        }
        byte[] out = git.getInputStream().readNBytes(TextFiles.MAX_BYTES + 1);
        if (out.length > TextFiles.MAX_BYTES) {
            git.destroy();
            throw new IOException("packed, it is larger than the limit of " + (TextFiles.MAX_BYTES >> 20) + " MB");
        }
        if (git.onExit().join().exitValue() != 0) {
            throw new IOException("git " + String.join(" ", arguments) + ": " + log.join());
        }
        return out;
    }
}
