package dev.rehearse.cli.operate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.PlatformTrouble;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.local.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "See which encryption key the secrets are under, or give the local platform a new one.")
public final class EncryptionCommand {
    private static final String PATH = "operations/encryption";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Command(description = "Show each replica's key. Exits with 1 while an old key may still be needed.")
    int status(@Mixin Output output, @Mixin Target target) {
        JsonNode standing = target.connect().get(PATH);
        output.print(
                standing,
                table(standing)
                        + (needsOldKeys(standing)
                                ? "\nKeep the old keys. They can go once every scheduler and results replica is listed here, and settled."
                                : "\nNothing needs an old key."));
        return needsOldKeys(standing) ? Exit.FAILED : Exit.OK;
    }

    /** After each step the home opens every secret, so a crash costs nothing. The next start seals the rest. */
    @Command(description = "Give the stopped local platform a new key, seal every secret under it, and forget the old.")
    void rotate(@Mixin Output output) throws InterruptedException {
        Home home = Home.fromEnvironment();
        StoppedHome.use(home, () -> replaceKey(home));
        Api api = Target.local().connect();
        Instant deadline = Instant.now().plus(PATIENCE);
        JsonNode standing = api.get(PATH);
        while (needsOldKeys(standing)) {
            if (Instant.now().isAfter(deadline)) {
                throw new PlatformTrouble(
                        "Not every secret is under the new key yet, so the old one is kept. See " + home.log());
            }
            Thread.sleep(200);
            standing = api.get(PATH);
        }
        try {
            Files.deleteIfExists(home.oldEncryptionKeys());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        output.print(
                standing,
                table(standing) + "\nThe new key is in " + home.encryptionKey() + ", and the old one is gone.");
    }

    private static void replaceKey(Home home) throws IOException {
        if (Files.notExists(home.encryptionKey())) {
            throw new BadInput(home.folder() + " has no encryption key yet.");
        }
        // A new, empty database would need no old key, and the real one would be left without it.
        if (Files.notExists(home.database()) && Target.variable("REHEARSE_DATABASE_URL") == null) {
            throw new BadInput(home.folder() + " has no database. Name the one that it uses in REHEARSE_DATABASE_URL.");
        }
        String earlier = home.readOldEncryptionKeys();
        home.write(
                home.oldEncryptionKeys(),
                Files.readString(home.encryptionKey()).strip().replace(",", "\\,")
                        + (earlier.isEmpty() ? "" : "," + earlier));
        byte[] key = new byte[24];
        new SecureRandom().nextBytes(key);
        home.write(home.encryptionKey(), HexFormat.of().formatHex(key));
    }

    private static boolean needsOldKeys(JsonNode standing) {
        return standing.path("old_keys_needed").asBoolean(true);
    }

    private static String table(JsonNode standing) {
        List<String> columns = List.of("secrets", "key", "current", "old", "unreadable", "settled");
        return Terminal.columns(Stream.concat(
                        Stream.of(columns),
                        standing.path("replicas")
                                .valueStream()
                                .map(replica -> columns.stream()
                                        .map(replica::path)
                                        .map(cell -> cell.isArray() ? Integer.toString(cell.size()) : cell.asText())
                                        .toList()))
                .toList());
    }
}
