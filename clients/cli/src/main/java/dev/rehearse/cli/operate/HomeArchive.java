package dev.rehearse.cli.operate;

import static java.util.Objects.requireNonNull;

import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.local.Home;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A stopped home's data as a ZIP. The database and the broker are of one moment, so batches carry on after a restore. */
final class HomeArchive {
    private static final String COMMENT = "Rehearse home 1";
    /** In the order in which they are restored. Without the last, a platform cannot open the first, and says so. */
    private static final List<String> PARTS = List.of("postgres", "kafka", "admin.key", "secrets");

    private static final String PID_FILE = "postgres/postmaster.pid";

    private HomeArchive() {}

    static void write(Home home, Path file) throws IOException {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInput(file + " already exists. Name a new file.");
        }
        if (Files.notExists(home.database()) || Target.variable("REHEARSE_DATABASE_URL") != null) {
            throw new BadInput(
                    home.folder()
                            + " has no database of its own to back up. For one in REHEARSE_DATABASE_URL, use pg_dump and keep the home's keys.");
        }
        if (home.databaseProcess().isPresent()) {
            throw new BadInput("The PostgreSQL of " + home.folder()
                    + " has outlived its platform. Start and stop the platform once, which stops it too.");
        }
        List<Path> files = contents(home);
        Path folder = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
        Path draft = Files.createTempFile(folder, "backup-draft", null);
        try {
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                zip.setLevel(Deflater.BEST_SPEED);
                zip.setComment(COMMENT);
                for (Path each : files) {
                    boolean isFolder = Files.isDirectory(each);
                    zip.putNextEntry(new ZipEntry(home.folder().relativize(each) + (isFolder ? "/" : "")));
                    if (!isFolder) {
                        Files.copy(each, zip);
                    }
                }
            }
            Home.flush(draft);
            Files.move(draft, file);
            Home.flush(folder);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    static void restore(Path file, Home home) throws IOException {
        List<String> present = PARTS.stream()
                .filter(part -> Files.exists(home.folder().resolve(part), LinkOption.NOFOLLOW_LINKS))
                .toList();
        if (!present.isEmpty()) {
            throw new BadInput(home.folder() + " already has data (" + String.join(", ", present)
                    + "). Move it away, or name an empty home in REHEARSE_HOME.");
        }
        Path draft = Files.createTempDirectory(home.folder(), "restore-draft");
        try {
            unpack(file, draft);
            for (String part : PARTS) {
                Files.move(draft.resolve(part), home.folder().resolve(part));
            }
            Home.flush(home.folder());
        } catch (ZipException | EOFException e) {
            throw new BadInput(
                    file + " is not a whole backup of Rehearse: " + e.getMessage() + ". Nothing was restored.");
        } finally {
            for (Path left : tree(draft).reversed()) {
                Files.delete(left);
            }
        }
    }

    private static void unpack(Path file, Path draft) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            if (!COMMENT.equals(zip.getComment())) {
                throw new ZipException("rehearse backup did not write it");
            }
            for (ZipEntry entry : zip.stream().toList()) {
                Path target = draft.resolve(entry.getName()).normalize();
                if (PARTS.stream().map(draft::resolve).noneMatch(target::startsWith)) {
                    throw new ZipException(entry.getName() + " is no part of a home");
                }
                Files.createDirectories(entry.isDirectory() ? target : target.getParent(), forOwner("rwx------"));
                if (!entry.isDirectory()) {
                    copy(zip, entry, Files.createFile(target, forOwner("rw-------")));
                }
            }
        }
        for (String part : PARTS) {
            if (Files.notExists(draft.resolve(part))) {
                throw new ZipException("it has no " + part);
            }
        }
        for (Path each : tree(draft)) {
            Home.flush(each);
        }
    }

    /** ZipFile does not check an entry's checksum. */
    private static void copy(ZipFile zip, ZipEntry entry, Path target) throws IOException {
        try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                OutputStream out = Files.newOutputStream(target)) {
            content.transferTo(out);
            if (content.getChecksum().getValue() != entry.getCrc()) {
                throw new ZipException(entry.getName() + " is damaged");
            }
        }
    }

    private static List<Path> contents(Home home) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String part : PARTS) {
            files.addAll(tree(home.folder().resolve(part)));
        }
        files.remove(home.folder().resolve(PID_FILE));
        return files;
    }

    private static List<Path> tree(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            return files.toList();
        }
    }

    private static FileAttribute<?> forOwner(String permissions) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    }
}
