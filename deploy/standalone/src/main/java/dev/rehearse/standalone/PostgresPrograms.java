package dev.rehearse.standalone;

import static dev.rehearse.core.local.InstalledPostgres.BUNDLED;
import static dev.rehearse.core.local.InstalledPostgres.OLDEST;

import dev.rehearse.core.local.Home;
import dev.rehearse.core.local.InstalledPostgres;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Finds PostgreSQL's programs: an installed build where there is one, and otherwise the bundled one. */
final class PostgresPrograms {

    private PostgresPrograms() {}

    /** @param major the version that made the data directory, which alone may open it */
    static Path find(Home home, @Nullable Integer major) throws IOException {
        Optional<InstalledPostgres> installed = InstalledPostgres.find(major);
        if (installed.isPresent()) {
            return installed.get().folder();
        }
        if (major != null && major != BUNDLED) {
            throw new IOException("The database in " + home.folder() + " was made by PostgreSQL " + major
                    + ". Install that version, or name its bin folder in REHEARSE_POSTGRES_BIN.");
        }
        Path unpacked = home.folder().resolve("postgres-" + BUNDLED);
        if (Files.notExists(unpacked)) {
            Path draft = Files.createTempDirectory(home.folder(), "postgres-draft");
            unpackBundled(draft);
            Files.move(draft, unpacked);
        }
        return unpacked.resolve("bin");
    }

    private static void unpackBundled(Path folder) throws IOException {
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        String machine = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        InputStream archive =
                PostgresPrograms.class.getResourceAsStream("/postgres-" + system + "-" + machine + ".txz");
        if (archive == null) {
            throw new IOException(
                    "No PostgreSQL is bundled for this machine. Install PostgreSQL " + OLDEST + " or later.");
        }
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(folder);
                Files.createDirectories(entry.isDirectory() ? file : file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
                }
            }
        }
    }
}
