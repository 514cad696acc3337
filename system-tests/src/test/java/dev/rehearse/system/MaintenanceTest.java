package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One platform's life, in order, since each start is slow: restored from a dump, repaired, backed up, given new keys. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MaintenanceTest {
    private final MockProvider provider = Shop.provider(Duration.ZERO);
    private Path folder;
    private FrozenVersion oldest;
    private FrozenVersion.Manifest frozen;
    private Shell shell;
    private Up platform;
    private Rest team;

    @BeforeAll
    void restoreTheOldestDump(@TempDir Path temporary) throws Exception {
        folder = temporary;
        oldest = FrozenVersion.all().getFirst();
        frozen = oldest.manifest();
        // What the dump would lack had these messages been in Kafka: due runs, a transcript, an announcement and a
        // finish.
        start(oldest.restore(newShell("first"), """
            delete from platform.jobs where batch in ('%1$s', '%2$s');
            delete from results.transcripts where id = (select id from results.results where batch = '%1$s' and run_index = 0);
            update results.batches set played = played - 1 where id = '%1$s';
            update results.batches set info = null, runs = null, created_at = null, listed = false where id = '%2$s';
            update scheduler.batches set finished = false where id = '%3$s';""".formatted(
                        frozen.underWay().get(1),
                        frozen.underWay().get(2),
                        frozen.finished().getFirst())));
    }

    @AfterAll
    void stop() {
        platform.close();
        provider.close();
    }

    @Test
    @Order(1)
    void everyFrozenVersionMigratesReadsBackAndCarriesOn() throws Exception {
        assertUpgraded(oldest, platform);
        for (FrozenVersion later : FrozenVersion.all().stream().skip(1).toList()) {
            try (Up upgraded =
                    new Up(later.restore(newShell(later.folder().getFileName().toString()), ""))) {
                assertUpgraded(later, upgraded);
            }
        }
    }

    @Test
    @Order(2)
    void recoveryEndsTheBatchesWhoseMessagesWereLostAndNoOther() throws Exception {
        List<String> stuck = frozen.underWay().subList(1, 3);
        stuck.forEach(
                batch -> assertThat(team.get("reports/" + batch).path("done").asBoolean())
                        .isFalse());
        String restoredAt = Instant.now().toString();
        CountDownLatch recovered = new CountDownLatch(1);
        provider.model("patient", request -> {
            await().atMost(Duration.ofMinutes(2)).until(() -> recovered.getCount() == 0);
            return Reply.text("Done.");
        });
        String later = team.start(
                Shop.suite("openai", 1).replace("name: shop", "name: later").replace("/agent", "/patient"));

        assertThat(shell.run("recover", "--before", "yesterday").err()).contains("ISO 8601");
        assertThat(shell.json("recover", "--before", restoredAt)
                        .path("batches")
                        .valueStream()
                        .map(JsonNode::asText))
                .containsAll(stuck)
                .doesNotContain(later);

        for (String batch : stuck) {
            JsonNode report = team.finishedReport(batch);
            assertThat(Team.column(report.path("runs"), "outcome")).containsExactly("pass", "pass", "error", "error");
            assertThat(report.at("/runs/3/fault").asText()).isEqualTo("platform");
            assertThat(report.path("gate").asText()).isEqualTo("inconclusive");
            assertThat(FrozenVersion.read(team, "reports/" + batch + "/runs")).hasSize(FrozenVersion.RUNS_UNDER_WAY);
        }
        recovered.countDown();
        Shop.assertRightOutcomes(team.finishedReport(later), 1);
        await().until(() ->
                new Tables(platform).count("select count(*) from scheduler.batches where not finished") == 0);
        oldest.assertReadsBack(platform);
    }

    @Test
    @Order(3)
    void aDeadLetterIsListedShownReplayedAndDropped() throws Exception {
        String ended = frozen.underWay().get(1);
        JsonNode report = team.get("reports/" + ended);
        // As a Kafka that is ahead of the dump would bring them: a verdict on a run that has its error, and one on a
        // retry.
        sql("""
                insert into platform.outbox (topic, key, message)
                select 'runs.judged', '', convert_to(json_build_object(
                    'type', 'run_judged.v1', 'suite', suite, 'kind', 'run', 'schema', '[]'::json,
                    'run', json_build_object('project', project, 'batch', batch, 'from', place, 'to', place + 1),
                    'result', convert_from(result, 'UTF8')::jsonb || jsonb_build_object('id', id))::text, 'UTF8')
                from (select project, batch, suite, result from results.results where batch = '%1$s' and run_index = 0) passed,
                     (select 3, id from results.results where batch = '%1$s' and run_index = 3
                      union all select 6, gen_random_uuid()) as future (place, id);
                insert into platform.outbox (topic, key, message) values ('runs.judged', '%2$s/%1$s/3-4', 'not JSON');""".formatted(ended, frozen.project()));
        String first = awaitOneLetter();
        assertThat(shell.run("dead-letter", "list").out()).contains(first, "runs.judged");
        assertThat(shell.run("dead-letter", "show", first).out()).contains("message: not JSON", "JsonParseException");
        Shell.Finished doctor = shell.run("doctor");
        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out())
                .containsPattern("problem +dead letters +1 message")
                .contains("rehearse dead-letter list");

        assertThat(shell.run("dead-letter", "replay", first).out()).contains("keep the results that they have");

        String second = awaitOneLetter();
        assertThat(second).isNotEqualTo(first);
        assertThat(platform.admin
                        .get("operations/dead-letters/" + second)
                        .path("message")
                        .asText())
                .isEqualTo("not JSON");
        shell.json("dead-letter", "drop", second);
        assertThat(platform.admin
                        .send("POST", "operations/dead-letters/" + second + "/replay", "")
                        .status())
                .isEqualTo(404);
        assertThat(team.get("reports/" + ended)).isEqualTo(report);
    }

    @Test
    @Order(4)
    void theDoctorTriesEveryPrefixAndNamesWhatIsWrong() throws Exception {
        JsonNode healthy = shell.json("doctor");
        assertThat(Team.column(healthy.path("checks"), "check")).contains("kafka", "workers", "secrets");
        Set<String> tried = healthy.findValuesAsText("found").stream()
                .filter(found -> found.startsWith("answers at "))
                .flatMap(found ->
                        Stream.of(found.replaceAll("answers at |/[^,]*", "").split(", ")))
                .collect(Collectors.toSet());
        assertThat(tried)
                .containsExactlyInAnyOrderElementsOf(team.get("/q/openapi?format=json")
                        .path("paths")
                        .propertyStream()
                        .map(path -> path.getKey().replaceFirst("^/api/v1/([^/]+).*", "$1"))
                        .collect(Collectors.toSet()));
        assertThat(team.as("").send("GET", "nobody-has-this", "").status()).isEqualTo(404);

        try (Service misrouting = new Service(request -> request.target().endsWith("/me")
                ? Service.json(Map.of("every_project", false))
                : Reply.raw(request.target().endsWith("/evaluate") ? 404 : 401, ""))) {

            Shell.Finished named = shell.with("REHEARSE_KEY", "any").run("doctor", "--server", misrouting.url());
            assertThat(named.status()).isEqualTo(1);
            assertThat(named.out())
                    .containsPattern("problem +judge +does not answer at /api/v1/evaluate")
                    .contains("admin key");
        }

        Shell unused = newShell("unused");
        assertThat(unused.run("doctor").out()).contains("none is up");
        assertThat(unused.home.folder()).doesNotExist();
    }

    @Test
    @Order(5)
    void aBackupRestoresToAnEmptyHomeOnly() throws Exception {
        String backup = folder.resolve("backup.zip").toString();
        // For the next test: a replica that still seals with the first key.
        sql("""
                insert into platform.key_holders values
                (gen_random_uuid(), 'CONNECTIONS', 'behind', '{"unreadable": [], "settled": true}', now() + interval '1 hour')""");
        assertThat(shell.run("backup", backup).err()).contains("Stop it first");
        platform.close();

        shell.json("backup", backup);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(backup))))
                .isEqualTo("rw-------");
        assertThat(shell.run("backup", backup).err()).contains("already exists");
        assertThat(shell.run("restore", backup).err()).contains("already has data");
        shell = newShell("second").with("REHEARSE_FIRE_SCHEDULES", "false");
        byte[] damaged = Files.readAllBytes(Path.of(backup));
        Arrays.fill(damaged, damaged.length / 2, damaged.length / 2 + 4096, (byte) 1);
        Shell.Finished refused = shell.run(
                "restore", Files.write(folder.resolve("damaged.zip"), damaged).toString());
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("Nothing was restored");
        shell.json("restore", backup);
    }

    @Test
    @Order(6)
    void secretsAreSealedAgainOnlyOnceEveryReplicaHasTheNewKey() throws Exception {
        // As a rotation leaves the home if it is killed before its platform starts.
        shell.home.write(shell.home.oldEncryptionKeys(), FrozenVersion.ENCRYPTION_KEY);
        shell.home.write(shell.home.encryptionKey(), "a-second-key-that-is-long-enough-to-be-used");
        start(shell);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> platform.admin.get("operations/encryption").findValues("old").stream()
                        .anyMatch(old -> old.asInt() > 0));
        oldest.assertReadsBack(platform);
        assertThat(shell.run("encryption", "status").status()).isEqualTo(1);

        sql("delete from platform.key_holders where key = 'behind'");

        await().atMost(Duration.ofMinutes(1))
                .until(() -> !platform.admin
                        .get("operations/encryption")
                        .path("old_keys_needed")
                        .asBoolean());
        sql("""
                insert into results.destinations (id, project, name, kind, events, sealed)
                values (gen_random_uuid(), gen_random_uuid(), 'foreign', 'SLACK', '{}', 'under another key')""");
        assertThat(shell.run("encryption", "rotate").err()).contains("Stop it first");
    }

    @Test
    @Order(7)
    void oneCommandRotatesTheStandalonesKey() throws Exception {
        platform.close();
        String before = Files.readString(shell.home.encryptionKey());

        JsonNode replicas = shell.json("encryption", "rotate").path("replicas");

        assertThat(Files.readString(shell.home.encryptionKey())).isNotEqualTo(before);
        assertThat(shell.home.oldEncryptionKeys()).doesNotExist();
        assertThat(Team.column(replicas, "secrets")).containsExactly("connections", "destinations");
        assertThat(Team.column(replicas, "current")).containsExactly("1", "1");
        assertThat(replicas.at("/0/unreadable")).isEmpty();
        assertThat(replicas.at("/1/unreadable/0").asText()).startsWith("destination foreign");
        // This waits until the command's platform has stopped.
        shell.json("backup", folder.resolve("rotated.zip").toString());
        assertThat(secretUnder(Files.readString(shell.home.encryptionKey()))).contains(FrozenVersion.SECRET);
    }

    private Optional<String> secretUnder(String key) throws IOException, SQLException {
        dev.rehearse.standalone.LocalPostgres postgres = new dev.rehearse.standalone.LocalPostgres(shell.home);
        postgres.start(shell.home.folder().resolve("secrets/postgres.password"));
        try (java.sql.Connection connection = Tables.connect(shell.home);
                ResultSet row = connection
                        .createStatement()
                        .executeQuery(
                                "select sealed_secret, project || url from scheduler.connections where name = 'kept'")) {
            row.next();
            return new dev.rehearse.platform.access.Sealer(key, "connections").open(row.getString(1), row.getString(2));
        } finally {
            postgres.stop();
        }
    }

    private static void assertUpgraded(FrozenVersion version, Up upgraded) throws IOException {
        version.assertReadsBack(upgraded);
        FrozenVersion.Manifest manifest = version.manifest();
        Shop.assertRightOutcomes(
                upgraded.admin
                        .as(manifest.key())
                        .finishedReport(manifest.underWay().getFirst()),
                FrozenVersion.RUNS_UNDER_WAY);
        await().untilAsserted(() -> assertThat(
                        Team.column(upgraded.admin.get("operations/encryption").path("replicas"), "current"))
                .containsExactly("1", "1"));
    }

    private String awaitOneLetter() {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> platform.admin.get("operations/dead-letters").path("items"),
                        letters -> letters.size() == 1)
                .at("/0/id")
                .asText();
    }

    private void start(Shell owner) throws IOException {
        shell = owner;
        platform = new Up(shell);
        team = platform.admin.as(frozen.key());
    }

    private Shell newShell(String name) throws IOException {
        return new Shell(Files.createDirectory(folder.resolve(name))).with(provider);
    }

    private void sql(String statements) throws IOException, SQLException {
        FrozenVersion.execute(shell.home, statements);
    }
}
