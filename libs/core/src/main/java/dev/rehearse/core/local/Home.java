package dev.rehearse.core.local;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The folder of a local platform, and the files by which commands and that platform find each other. */
public record Home(Path folder) {

    /**
     * A platform that is ready.
     *
     * @param owner the process of the {@code up} that started it; null for one that stops with its last command
     */
    public record Running(String url, long pid, @Nullable Long owner) {}

    public static Home fromEnvironment() {
        String named = requireNonNullElse(System.getenv("REHEARSE_HOME"), "");
        String user = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return new Home((named.isBlank() ? Path.of(user, ".rehearse") : Path.of(named)).toAbsolutePath());
    }

    public Path adminKey() {
        return folder.resolve("admin.key");
    }

    public Path encryptionKey() {
        return folder.resolve("secrets/encryption.key");
    }

    /** There only during a rotation. */
    public Path oldEncryptionKeys() {
        return folder.resolve("secrets/encryption.old");
    }

    /** With commas between. */
    public String readOldEncryptionKeys() throws IOException {
        return Files.exists(oldEncryptionKeys())
                ? Files.readString(oldEncryptionKeys()).strip()
                : "";
    }

    public Path database() {
        return folder.resolve("postgres");
    }

    /** The PostgreSQL that runs in this home. It can outlive a platform that was killed. */
    public Optional<ProcessHandle> databaseProcess() throws IOException {
        Path pidFile = database().resolve("postmaster.pid");
        if (Files.notExists(pidFile)) {
            return Optional.empty();
        }
        // After a reboot the number may belong to any process.
        return Files.readAllLines(pidFile).stream()
                .limit(1)
                .filter(pid -> pid.matches("\\d+"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .filter(process -> process.info().commandLine().orElse("").contains("postgres -D "))
                .findFirst();
    }

    public Path log() {
        return folder.resolve("platform.log");
    }

    /** Holds a {@link Running}, and may outlive it. */
    public Path address() {
        return folder.resolve("platform.json");
    }

    /** Says why the last start failed. */
    public Path failure() {
        return folder.resolve("platform.failure");
    }

    /** Locked by the platform for as long as its process lives. */
    public FileChannel platformLock() throws IOException {
        return lockFile("platform.lock");
    }

    /** Every command holds a shared lock on it. A platform that can lock it alone has none left. */
    public FileChannel commandsLock() throws IOException {
        return lockFile("commands.lock");
    }

    /** Locked by the command that is finding or starting the platform. */
    public FileChannel startLock() throws IOException {
        return lockFile("start.lock");
    }

    /** Whole or not at all, on disk before it returns, and readable only by its owner. */
    public void write(Path file, String content) throws IOException {
        Path draft = Files.createTempFile(folder, "draft", null);
        Files.writeString(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        flush(requireNonNull(file.toAbsolutePath().getParent()));
    }

    /** Puts a file on disk, or a folder's list of names. */
    public static void flush(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    public Path privateFolder(String name) throws IOException {
        return Files.createDirectories(
                folder.resolve(name),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private FileChannel lockFile(String name) throws IOException {
        return FileChannel.open(
                privateFolder("locks").resolve(name),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    }
}
