package dev.rehearse.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.local.Home;
import dev.rehearse.core.local.InstalledPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Whether this machine can run a platform of its own. It changes nothing. */
final class MachineChecks {
    private static final long LEAST_FREE_MB = 1024;
    /** What opening a sandbox takes: namespaces, an overlay in them, and two more programs. */
    private static final List<String> SANDBOX = Stream.concat(
                    Stream.of(
                            ("bwrap --unshare-user --unshare-net --unshare-pid --die-with-parent --uid 0 --cap-add ALL"
                                            + " --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --chdir /tmp sh -ec")
                                    .split(" ")),
                    Stream.of("mkdir a b c d; mount -t overlay -o lowerdir=a,upperdir=b,workdir=c,userxattr box d;"
                            + " git --version; nsenter --version"))
            .toList();

    private final Home home;

    MachineChecks(Home home) {
        this.home = home;
    }

    List<Diagnosis> all() throws InterruptedException {
        List<Diagnosis> found = new ArrayList<>();
        found.add(Diagnosis.ok("java", Runtime.version() + " in " + System.getProperty("java.home")));
        try {
            found.add(permissions());
            found.add(disk());
            found.add(postgres());
        } catch (IOException | NumberFormatException e) {
            found.add(Diagnosis.problem(
                    "home", "cannot be read: " + e, "Run as its owner, or name another in REHEARSE_HOME."));
        }
        found.add(sandboxes());
        return found;
    }

    private Diagnosis permissions() throws IOException {
        Path nearest = nearestExisting();
        if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
            return Diagnosis.problem(
                    "home", nearest + " is not a folder that you can write in", "Name another in REHEARSE_HOME.");
        }
        List<String> open = new ArrayList<>();
        for (String name : List.of("admin.key", "secrets", "postgres", "kafka")) {
            Path part = home.folder().resolve(name);
            if (Files.exists(part)
                    && !PosixFilePermissions.toString(Files.getPosixFilePermissions(part))
                            .endsWith("------")) {
                open.add(part.toString());
            }
        }
        return open.isEmpty()
                ? Diagnosis.ok(
                        "home", home.folder() + (nearest.equals(home.folder()) ? "" : ", made at the first start"))
                : Diagnosis.problem(
                        "home", "other users have access to keys or data", "Run: chmod go= " + String.join(" ", open));
    }

    private Diagnosis disk() throws IOException {
        long free = Files.getFileStore(nearestExisting()).getUsableSpace() >> 20;
        String found = String.format(Locale.ROOT, "%,d MB free", free);
        return free >= LEAST_FREE_MB
                ? Diagnosis.ok("disk", found)
                : Diagnosis.problem("disk", found, "Free at least 1 GB. PostgreSQL and Kafka stop on a full disk.");
    }

    private Diagnosis postgres() throws IOException, InterruptedException {
        if (Target.variable("REHEARSE_DATABASE_URL") != null) {
            return Diagnosis.ok("postgresql", "REHEARSE_DATABASE_URL names the database");
        }
        Path versionFile = home.database().resolve("PG_VERSION");
        Integer made = Files.exists(versionFile)
                ? Integer.valueOf(Files.readString(versionFile).strip())
                : null;
        Optional<InstalledPostgres> installed = InstalledPostgres.find(made);
        if (installed.isEmpty() && made != null && made != InstalledPostgres.BUNDLED) {
            return Diagnosis.problem(
                    "postgresql",
                    "version " + made + " made the database, and is not installed",
                    "Install it, or name its bin folder in REHEARSE_POSTGRES_BIN.");
        }
        Optional<String> refusal = new com.sun.security.auth.module.UnixSystem().getUid() == 0
                ? failureOf(List.of("unshare", "--user", "true"))
                : Optional.empty();
        return refusal.map(cause -> Diagnosis.problem(
                        "postgresql",
                        "as root it needs unshare: " + cause,
                        "Run Rehearse as another user, or name a database in REHEARSE_DATABASE_URL."))
                .orElse(Diagnosis.ok(
                        "postgresql",
                        installed
                                .map(each -> each.major() + " in " + each.folder())
                                .orElse("the bundled " + InstalledPostgres.BUNDLED)));
    }

    private static Diagnosis sandboxes() throws InterruptedException {
        return failureOf(SANDBOX)
                .map(
                        cause -> Diagnosis.warning(
                                "sandboxes",
                                "cannot run here: " + cause,
                                "Only coding agents need them. They take Linux, bubblewrap, git and user namespaces: see docs/sandboxes.md."))
                .orElse(Diagnosis.ok("sandboxes", "namespaces and overlays work"));
    }

    private static Optional<String> failureOf(List<String> command) throws InterruptedException {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!process.waitFor(20, TimeUnit.SECONDS)) {
                process.destroyForcibly();
                return Optional.of(command.getFirst() + " hung");
            }
            return process.exitValue() == 0
                    ? Optional.empty()
                    : Optional.of(new String(process.getErrorStream().readAllBytes(), UTF_8).strip());
        } catch (IOException e) {
            return Optional.of(command.getFirst() + " is not installed");
        }
    }

    private Path nearestExisting() {
        Path folder = home.folder();
        while (!Files.exists(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        return folder;
    }
}
