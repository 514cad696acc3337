package dev.rehearse.simulation.sandbox.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.scene.Ended;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Folders on disk, each named by a hash of what made it. One is there whole or not at all, so workers may share them. */
final class Shelf {
    /** Longer than any run. */
    private static final Duration KEPT_UNUSED = Duration.ofDays(3);

    private static final Pattern UNFINISHED = Pattern.compile("unfinished-(\\d+)-.*");

    @FunctionalInterface
    interface Maker {
        void fill(Path folder) throws IOException, Ended, InterruptedException;
    }

    private final Path root;
    private final LoadingCache<String, ReentrantLock> locks =
            Caffeine.newBuilder().weakValues().build(name -> new ReentrantLock());

    Shelf(Path root) {
        this.root = root;
    }

    /** Of the runs that want one folder at the same time, one makes it. */
    Path get(List<?> madeFrom, Maker maker) throws IOException, Ended, InterruptedException {
        String name = Hashes.sha256(Json.bytes(madeFrom));
        Path folder = root.resolve(name);
        ReentrantLock lock = locks.get(name);
        lock.lockInterruptibly();
        try {
            if (Files.notExists(folder)) {
                make(folder, maker);
            }
            return Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
        } finally {
            lock.unlock();
        }
    }

    /** Removes what has long been unused, and what a worker that died left unfinished. */
    void sweep() throws IOException {
        if (Files.notExists(root)) {
            return;
        }
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(root)) {
            for (Path folder : folders) {
                String name = String.valueOf(folder.getFileName());
                Matcher unfinished = UNFINISHED.matcher(name);
                if (unfinished.matches()
                        && ProcessHandle.of(Long.parseLong(unfinished.group(1))).isEmpty()) {
                    remove(folder);
                } else if ((unfinished.matches() || name.matches("\\p{XDigit}{64}"))
                        && Files.getLastModifiedTime(folder)
                                .toInstant()
                                .plus(KEPT_UNUSED)
                                .isBefore(Instant.now())) {
                    remove(Files.move(folder, unfinishedFolder(), StandardCopyOption.ATOMIC_MOVE));
                }
            }
        }
    }

    /** The copy shares the files, which nothing changes in place. */
    static void link(Path from, Path to) throws IOException {
        run("cp", "-al", "--", from + "/.", to.toString());
    }

    private void make(Path folder, Maker maker) throws IOException, Ended, InterruptedException {
        Files.createDirectories(
                root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        sweep();
        Path draft = unfinishedFolder();
        try {
            maker.fill(draft);
            run("sync", "--file-system", draft.toString());
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException e) {
            if (Files.notExists(folder)) {
                throw e;
            }
            // Another worker was quicker.
        } finally {
            remove(draft);
        }
    }

    private Path unfinishedFolder() throws IOException {
        return Files.createTempDirectory(
                root, "unfinished-" + ProcessHandle.current().pid() + "-");
    }

    /** Package managers leave folders that their owner may not write. */
    private static void remove(Path folder) throws IOException {
        if (Files.exists(folder)) {
            run(
                    "sh",
                    "-c",
                    "find \"$0\" -type d ! -perm -700 -exec chmod u+rwx {} ';'; rm -rf -- \"$0\"",
                    folder.toString());
        }
    }

    private static void run(String... words) throws IOException {
        Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(Words.shorten(said, 1000));
        }
    }
}
