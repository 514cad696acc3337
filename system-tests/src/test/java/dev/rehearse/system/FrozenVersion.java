package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import dev.rehearse.standalone.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a released version left behind: a dump of its database, what its API said of that, and its messages. */
record FrozenVersion(Path folder) {
    static final Path ALL = Shell.ROOT.resolve("system-tests/src/test/resources/versions");
    static final String ENCRYPTION_KEY = "the-encryption-key-of-every-frozen-version";
    static final String SECRET = "sk-frozen-secret";
    /** Each of the batches under way has this many runs, of which the first two have their results. */
    static final int RUNS_UNDER_WAY = 4;

    /**
     * @param key an admin's key of the project
     * @param answers by path
     */
    record Manifest(
            UUID project, String key, List<String> finished, List<String> underWay, Map<String, JsonNode> answers) {}

    /** Oldest first. */
    static List<FrozenVersion> all() throws IOException {
        try (Stream<Path> folders = Files.list(ALL)) {
            return folders.sorted(Comparator.comparing(folder -> java.lang.module.ModuleDescriptor.Version.parse(
                            folder.getFileName().toString())))
                    .map(FrozenVersion::new)
                    .toList();
        }
    }

    Path dump() {
        return folder.resolve("database.sql");
    }

    Path messages() {
        return folder.resolve("messages.jsonl");
    }

    Path manifestFile() {
        return folder.resolve("manifest.json");
    }

    Manifest manifest() throws IOException {
        return Json.read(Files.readAllBytes(manifestFile()), Manifest.class);
    }

    /** Makes a home with this database and no Kafka. Its schedule stays as it was frozen. */
    Shell restore(Shell shell, String furtherSql) throws IOException, SQLException {
        writeEncryptionKey(shell.home);
        Path password = shell.home.folder().resolve("secrets/postgres.password");
        shell.home.write(password, "a-password");
        LocalPostgres postgres = new LocalPostgres(shell.home);
        postgres.start(password);
        try {
            execute(shell.home, Files.readString(dump()));
            execute(shell.home, furtherSql);
        } finally {
            postgres.stop();
        }
        return shell.with("REHEARSE_FIRE_SCHEDULES", "false");
    }

    /** Today's answers may have more members, but none less or other. */
    void assertReadsBack(Up platform) throws IOException {
        Manifest manifest = manifest();
        Rest team = platform.admin.as(manifest.key());
        manifest.answers().forEach((path, frozen) -> assertKeeps(frozen, read(team, path), path));
        Rest service = team.as(Files.readString(platform.shell.home.folder().resolve("secrets/service.key")));
        assertThat(service.get("/internal/v1/projects/%s/batches/%s/connections/kept"
                                .formatted(
                                        manifest.project(), manifest.finished().getFirst()))
                        .path("secret")
                        .asText())
                .isEqualTo(SECRET);
    }

    /** JSON Lines are read as an array. */
    static JsonNode read(Rest team, String path) {
        Rest.Answer answer = team.send("GET", path, "");
        assertThat(answer.status()).as(path + " gave " + answer.text()).isEqualTo(200);
        return path.endsWith("/runs")
                ? Json.array()
                        .addAll(answer.text().lines().map(Json::parseOrText).toList())
                : answer.json();
    }

    static void assertKeeps(JsonNode frozen, JsonNode today, String place) {
        if (frozen.isObject() && today.isObject()) {
            frozen.forEachEntry((name, value) -> assertKeeps(value, today.path(name), place + "." + name));
        } else if (frozen.isArray() && today.isArray() && frozen.size() == today.size()) {
            IntStream.range(0, frozen.size())
                    .forEach(index -> assertKeeps(frozen.get(index), today.get(index), place + "." + index));
        } else {
            assertThat(today.toString()).as(place).isEqualTo(frozen.toString());
        }
    }

    static void writeEncryptionKey(Home home) throws IOException {
        home.privateFolder("secrets");
        home.write(home.encryptionKey(), ENCRYPTION_KEY);
    }

    static void execute(Home home, String sql) throws IOException, SQLException {
        try (Connection connection = Tables.connect(home);
                java.sql.Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }
}
