package dev.rehearse.standalone;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.local.Home;
import dev.rehearse.platform.access.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the services of a standalone stand on: its keys, its database and its broker. */
final class Infrastructure {
    private final Home home;
    private final LocalPostgres postgres;
    private final LocalKafka kafka;
    private final CountDownLatch servicesEnded = new CountDownLatch(1);

    Infrastructure(Home home) {
        this.home = home;
        this.postgres = new LocalPostgres(home);
        this.kafka = new LocalKafka(home);
    }

    /** Returns the settings by which the services reach it all. */
    Map<String, String> start() throws IOException {
        Path secrets = home.privateFolder("secrets");
        Map<String, String> settings = new HashMap<>(Map.of(
                "rehearse.sandbox.folder",
                home.folder().resolve("sandboxes").toString(),
                "rehearse.admin-key",
                secret(home.adminKey()),
                "rehearse.service-key",
                secret(secrets.resolve("service.key")),
                "rehearse.encryption-key",
                secret(secrets.resolve("encryption.key"))));
        settings.put("rehearse.old-encryption-keys", home.readOldEncryptionKeys());
        CompletableFuture<Map<String, String>> broker =
                CompletableFuture.supplyAsync(kafka::start, task -> new Thread(task).start());
        try {
            // Not Quarkus's own variable, which a user's shell may well hold for another application.
            String named = System.getenv("REHEARSE_DATABASE_URL");
            if (named != null) {
                settings.put("quarkus.datasource.jdbc.url", named);
            } else {
                Path password = secrets.resolve("postgres.password");
                settings.put("quarkus.datasource.password", secret(password));
                settings.put("quarkus.datasource.username", LocalPostgres.USER);
                settings.put("quarkus.datasource.jdbc.url", postgres.start(password));
            }
        } finally {
            settings.putAll(broker.join());
        }
        return settings;
    }

    void servicesEnded(@Nullable Throwable failure) {
        if (failure != null) {
            log("The platform failed", failure);
            try {
                Throwable cause = failure;
                while (cause.getCause() != null && !(cause instanceof IOException)) {
                    cause = cause.getCause();
                }
                home.write(home.failure(), requireNonNullElse(cause.getMessage(), cause.toString()));
            } catch (IOException e) {
                log("The failure could not be recorded", e);
            }
        }
        servicesEnded.countDown();
    }

    /** Shutdown hooks run side by side, and the services need the database and the broker to stop well. */
    void stopAfterServices() {
        try {
            Files.deleteIfExists(home.address());
            if (!servicesEnded.await(20, TimeUnit.SECONDS)) {
                System.err.println("The services did not stop in time");
            }
            postgres.stop();
            kafka.stop();
        } catch (IOException | InterruptedException e) {
            log("The platform did not stop cleanly", e);
        }
    }

    /** Logging works only while the services run. */
    private static void log(String message, Throwable cause) {
        System.err.println(Instant.now() + " " + message);
        cause.printStackTrace(System.err);
    }

    private String secret(Path file) throws IOException {
        if (Files.notExists(file)) {
            home.write(file, Secrets.newKey());
        }
        return Files.readString(file).strip();
    }
}
