package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import dev.rehearse.core.local.InstalledPostgres;
import dev.rehearse.core.run.Messages;
import dev.rehearse.platform.evaluation.Evaluation;
import dev.rehearse.platform.message.Message;
import dev.rehearse.standalone.LocalPostgres;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the product, and freezes what that leaves as the version that REHEARSE_FREEZE names. It runs only when named. */
class VersionFreezer {
    private static final String TAP = """
            create schema tap;
            create table tap.sent (id serial, message bytea);
            create function tap.copy() returns trigger language plpgsql as
                $$ begin insert into tap.sent (message) values (new.message); return new; end $$;
            create trigger tap after insert on platform.outbox for each row execute function tap.copy();""";
    private static final String THREAD = """
            {"id": "t1", "messages": [{"role": "user", "content": "Où est ma commande ?"}, {"role": "assistant", "content": "En route."}]}""";

    private final AtomicBoolean stalling = new AtomicBoolean();
    private final MockProvider provider = Shop.provider(Duration.ZERO).model("agent", request -> {
        if (!Messages.isFrom(Messages.USER, request.last())) {
            return Reply.text("Refunded.");
        }
        boolean stalls = stalling.get() && !Messages.text(request.last()).matches("c[01]");
        return Reply.calls("refund", "{}").after(Duration.ofMinutes(stalls ? 10 : 0));
    });

    @Test
    void freeze(@TempDir Path folder) throws Exception {
        FrozenVersion version = new FrozenVersion(FrozenVersion.ALL.resolve(
                requireNonNull(System.getenv("REHEARSE_FREEZE"), "Name the version in REHEARSE_FREEZE")));
        assertThat(version.folder()).as("A frozen version is never made again").doesNotExist();
        Shell shell = new Shell(folder).with(provider);
        FrozenVersion.writeEncryptionKey(shell.home);
        try (provider;
                Up platform = new Up(shell)) {
            FrozenVersion.execute(shell.home, TAP);
            FrozenVersion.Manifest manifest = use(platform);
            await().until(() -> new Tables(platform).count("select count(*) from platform.outbox") == 0);
            List<String> messages = messages(shell.home);
            FrozenVersion.execute(shell.home, "drop schema tap cascade");
            String dump = dump(shell);
            assertThat(dump)
                    .doesNotContain(
                            folder.toString(),
                            HexFormat.of().formatHex(folder.toString().getBytes(UTF_8)));
            Files.createDirectories(version.folder());
            Files.writeString(version.dump(), dump);
            Files.write(version.messages(), messages);
            Files.writeString(version.manifestFile(), Json.text(manifest) + "\n");
        }
    }

    private FrozenVersion.Manifest use(Up platform) {
        Rest admin = platform.admin;
        admin.post("projects", "{\"name\": \"removed\"}");
        admin.send("DELETE", "projects/removed", "");
        UUID project = UUID.fromString(
                admin.post("projects", "{\"name\": \"shop\"}").path("id").asText());
        Rest team = admin.as(admin.post("keys", "{\"role\": \"admin\"}", "Rehearse-Project", "shop")
                .path("key")
                .asText());
        // Nothing calls either address.
        team.post(
                "connections",
                Json.text(Map.of("name", "kept", "url", "https://models.invalid/v1", "secret", FrozenVersion.SECRET)));
        team.post(
                "destinations", "{\"name\": \"pager\", \"url\": \"https://hooks.invalid/a\", \"events\": [\"drift\"]}");
        team.post("members", "{\"email\": \"mia@example.com\", \"role\": \"viewer\"}");
        team.post("prices", "{\"model\": \"openai/*\", \"input\": 1, \"output\": 2}");
        team.post("threads?tag=orders", THREAD);
        team.post(
                "criteria",
                "{\"name\": \"care\", \"criteria\": [{\"name\": \"polite\", \"type\": \"boolean\", \"ask\": \"Polite?\"}]}");

        List<String> finished = new ArrayList<>();
        finished.add(team.start(Shop.suite("openai", 10) + "retries: 1\nschedule: {every: 7d}"));
        String run = team.finishedReport(finished.getFirst()).at("/runs/0/id").asText();
        team.post("labels", Json.text(Map.of("run", run, "criterion", "polite", "value", false)));
        team.post("suites", "name: desk\nrules: [{name: no refund, never: refund}]");
        finished.add(team.post("imports?suite=desk", THREAD + "\n{\"id\": \"t2\", \"calls\": [{\"tool\": \"refund\"}]}")
                .path("batch")
                .asText());
        team.finishedReport(finished.getLast());
        finished.add(team.post("backtests", "{\"suite\": \"desk\", \"checks\": \"desk\"}")
                .path("id")
                .asText());
        String evaluated = evaluate(team);
        String deleted = evaluate(team);
        team.get("runs/" + deleted);
        team.send("DELETE", "runs/" + deleted, "");

        stalling.set(true);
        finished.add(startAndStall(team, ""));
        team.post("batches/" + finished.getLast() + "/cancel", "");
        finished.forEach(team::finishedReport);
        List<String> underWay = Stream.of("", "retries: 1", "")
                .map(more -> startAndStall(team, more))
                .toList();

        Map<String, JsonNode> answers = new TreeMap<>();
        Stream.concat(
                        finished.stream().flatMap(batch -> Stream.of("reports/" + batch, "reports/" + batch + "/runs")),
                        Stream.of(
                                "runs/" + evaluated,
                                "suites/shop",
                                "criteria/care",
                                "threads/t1",
                                "labels",
                                "keys",
                                "members",
                                "prices",
                                "destinations"))
                .forEach(path -> answers.put(path, FrozenVersion.read(team, path)));
        return new FrozenVersion.Manifest(project, team.key(), finished, underWay, answers);
    }

    private static String evaluate(Rest team) {
        return team.post(
                        "evaluate",
                        "{\"transcript\": \"Hi.\", \"rubric\": \"care\", \"judge\": {\"model\": \"openai/judge\"}}")
                .path("id")
                .asText();
    }

    private static String startAndStall(Rest team, String more) {
        String batch = team.start(
                Shop.suite("openai", FrozenVersion.RUNS_UNDER_WAY).replace("name: shop", "name: slow") + more);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> team.get("reports/" + batch + "/progress")
                                .path("passed")
                                .asInt()
                        == 2);
        return batch;
    }

    /** The first that was sent of each type. The types that this use sends none of are made from those. */
    private static List<String> messages(Home home) throws IOException, SQLException {
        Map<String, String> byType = new TreeMap<>();
        Consumer<String> keep =
                json -> byType.putIfAbsent(Json.parseOrText(json).path("type").asText(), json);
        try (Connection connection = Tables.connect(home);
                ResultSet sent =
                        connection.createStatement().executeQuery("select message from tap.sent order by id")) {
            while (sent.next()) {
                keep.accept(new String(sent.getBytes(1), UTF_8));
            }
        }
        Message.BatchStarted started = Json.read(byType.get("batch_started.v1"), Message.BatchStarted.class);
        Message.RunPlayed played = Json.read(byType.get("run_played.v1"), Message.RunPlayed.class);
        Message.RunJudged judged = Json.read(byType.get("run_judged.v1"), Message.RunJudged.class);
        UUID project = started.project();
        Stream.of(
                        new Message.RunRecorded(
                                project, played.suite(), "0af7651916cd43dd8448eb211c80319c", 1, played.transcript()),
                        new Message.ScreenshotsDue(
                                played.run(),
                                played.id(),
                                played.kind(),
                                played.suite(),
                                played.checks(),
                                played.at(),
                                played.transcript(),
                                true,
                                new Judging.Baseline("cart", played.checks(), 0.25)),
                        new Message.ScreenshotsUnwanted(project, played.id()),
                        new Message.ScreenshotsJudged(
                                project, played.id(), Evaluation.of(judged.result(), judged.judging())),
                        new Message.Oversized(project, played.checks()),
                        new Message.RunsLost(played.run(), "its worker died"),
                        new Message.ProjectRestored(project, played.at(), List.of(started.info())),
                        new Message.Ping(played.id()))
                .map(Json::text)
                .forEach(keep);
        return List.copyOf(byType.values());
    }

    /** As statements alone, which need no psql. */
    private static String dump(Shell shell) throws IOException, InterruptedException {
        Shell.Finished dumped = shell.with("PGPASSWORD", Tables.password(shell.home))
                .program(List.of(
                        InstalledPostgres.find(null)
                                .orElseThrow()
                                .folder()
                                .resolve("pg_dump")
                                .toString(),
                        "--host=127.0.0.1",
                        "--port=" + Tables.port(shell.home),
                        "--username=" + LocalPostgres.USER,
                        "--inserts",
                        "--no-owner",
                        "--no-privileges",
                        "--no-toast-compression",
                        "postgres"))
                .finish();
        assertThat(dumped.status()).as(dumped.err()).isZero();
        return dumped.out().replaceAll("(?m)^(--.*|\\\\(un)?restrict .*|SET transaction_timeout.*)?\n", "");
    }
}
