package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiTest {
    private final MockProvider provider = Shop.provider(Duration.ZERO);
    private Rest team;

    @BeforeEach
    void start() throws IOException {
        team = Up.shared().admin.newProject(provider, 8);
    }

    @AfterEach
    void stop() {
        provider.close();
    }

    @Test
    void answersFitTheOpenApiDocument() {
        String batch = team.start(Shop.suite("mock", 4));
        String run = team.finishedReport(batch).at("/runs/0/id").asText();
        JsonNode document = team.get("/q/openapi?format=json");

        Map.of(
                        "reports/{batch}",
                        batch,
                        "batches/{id}",
                        batch,
                        "runs/{id}/story",
                        run,
                        "results",
                        "",
                        "batches",
                        "",
                        "audit",
                        "",
                        "me",
                        "")
                .forEach((path, id) -> {
                    JsonNode answer = document.path("paths")
                            .path("/api/v1/" + path)
                            .at("/get/responses/200/content")
                            .iterator()
                            .next();
                    ObjectNode schema =
                            answer.get("schema").<ObjectNode>deepCopy().set("components", document.get("components"));
                    assertThat(new JsonSchema(schema).misfit(team.get(path.replaceFirst("\\{\\w+}", id))))
                            .as(path)
                            .isEmpty();
                });
    }

    @Test
    void aBatchStartsAtOnceAndOnlyOnceForAnIdempotencyKey() {
        provider.model("agent", Reply.text("Late.").after(Duration.ofMinutes(5)));
        team.post("suites", Shop.suite("mock", 20));
        Rest.Answer started = team.send("POST", "batches", "{\"suite\": \"shop\"}", "Idempotency-Key", "once");
        String batch = started.json().path("id").asText();

        assertThat(started.status()).isEqualTo(202);
        assertThat(team.get("reports/" + batch).path("done").asBoolean(true)).isFalse();
        assertThat(team.post("batches", "{\"suite\": \"shop\"}", "Idempotency-Key", "once")
                        .path("id")
                        .asText())
                .isEqualTo(batch);
        assertThat(team.send("POST", "batches", "{\"suite\": \"shop\", \"trials\": 2}", "Idempotency-Key", "once")
                        .status())
                .isEqualTo(409);
        await().during(Duration.ofMillis(300)).until(() -> provider.peakConcurrency() == 8);
        team.post("batches/" + batch + "/cancel", "");
        assertThat(team.finishedReport(batch).at("/totals/errors").asInt()).isEqualTo(20);
        await().until(() -> team.get("batches/" + batch).path("done").asBoolean());
    }

    @Test
    void resultsKeepTheirOwnSchemaAndAreReadByRangeInPages() {
        team.finishedReport(team.start(Shop.suite("mock", 10)));
        provider.model("judge", Reply.scores(Map.of("polite", true, "tone", "warm", "ending", "refunded")));
        team.finishedReport(team.start(Shop.suite("mock", 5).replace("type: number, min: 0, max: 10", "type: string")));

        String today = LocalDate.now(ZoneOffset.UTC).toString();
        String range = "results?suite=shop&limit=10&from=2020-01-01&to=" + today;
        JsonNode first = team.get(range);
        JsonNode second = team.get(range + "&cursor=" + first.path("next").asText());
        assertThat(Stream.of(first, second).flatMap(page -> page.path("rows").findValuesAsText("id").stream()))
                .doesNotHaveDuplicates()
                .hasSize(15);
        assertThat(second.path("next").isNull()).isTrue();
        assertThat(first.path("schemas")
                        .path(first.at("/rows/0/schema_version").asText())
                        .at("/1/type")
                        .asText())
                .isEqualTo("string");
        assertThat(second.path("schemas")
                        .path(second.at("/rows/4/schema_version").asText())
                        .at("/1/type")
                        .asText())
                .isEqualTo("number");
        assertThat(first.at("/summary/runs").asInt()).isEqualTo(15);
        assertThat(first.at("/summary/criteria/4"))
                .hasToString("{\"name\":\"tone\",\"type\":\"number\",\"scored\":10,\"mean\":7.5}");
        assertThat(team.get("results?to=2020-01-01T00:00:00Z").path("rows")).isEmpty();
        assertThat(team.get("suites/shop/versions").path("items")).hasSize(2);
    }

    @Test
    void aLargeTranscriptIsKeptWholeAndNoListLoadsIt() {
        String image = "data:image/png;base64," + "A".repeat(3_000_000);
        provider.model("agent", Reply.text(image));
        JsonNode report = team.finishedReport(team.start(
                "agent: {model: mock/agent}\nstate: {kept: null}\ncases: [{says: [Hi.]}]\nrules: [{max_steps: 1}]"));
        JsonNode run = team.get("runs/" + report.at("/runs/0/id").asText());
        assertThat(run.at("/messages/1/content").asText()).isEqualTo(image);
        assertThat(run.path("state")).hasToString("{\"kept\":null}");
        assertThat(team.get("results").toString().length() + report.toString().length())
                .isLessThan(5000);
    }

    @Test
    void aVerdictTooLargeForKafkaStillArrives() {
        String essay = "word ".repeat(400_000);
        provider.model("judge", Reply.scores(Map.of("polite", true, "tone", 1, "ending", essay)));
        assertThat(team.finishedReport(team.start(Shop.suite("mock", 1)))
                        .at("/runs/0/scores/ending")
                        .asText())
                .isEqualTo(essay);
    }

    @Test
    void aRevokedKeyAndARemovedProjectsKeysStopWorking() throws IOException {
        JsonNode key = team.post("keys", "{\"role\": \"editor\"}");
        Rest editor = team.as(key.path("key").asText());
        assertThat(editor.send("POST", "connections", "{}").status()).isEqualTo(403);
        team.send("DELETE", "keys/" + key.path("id").asText(), "");
        assertThat(editor.send("GET", "suites", "").status()).isEqualTo(401);
        assertThat(Up.shared()
                        .admin
                        .send(
                                "DELETE",
                                "projects/"
                                        + team.get("projects")
                                                .at("/items/0/name")
                                                .asText(),
                                "")
                        .status())
                .isEqualTo(204);
        assertThat(team.send("GET", "suites", "").status()).isEqualTo(401);
    }

    @Test
    void aSecretDoesNotFollowAChangeOfUrl() {
        try (MockProvider elsewhere = Shop.provider(Duration.ZERO)) {
            team.post("connections", Json.text(Map.of("name", "mock", "url", elsewhere.url())));
            team.finishedReport(team.start(Shop.suite("mock", 1)));
            assertThat(elsewhere.requests("agent").getFirst().headers()).doesNotContainKey("authorization");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POST | batches              | {"suit": "shop"}                            | 400 | Did you mean 'suite'?
            POST | batches              | {"suite":                                   | 400 | not valid JSON
            POST | batches              | {"suite": "none"}                           | 404 | No suite 'none'
            POST | keys                 | {"role": "veiwer"}                          | 400 | Did you mean 'viewer'?
            POST | connections          | {"name": "a", "url": "ftp://x"}             | 400 | http or https
            POST | threads              | {"id": "t"}                                 | 400 | messages
            POST | suites               | agent: {model: a/b, prompt: {file: x.md}}   | 400 | no such file
            GET  | results?from=tuesday | ``                                          | 400 | from must be an ISO 8601
            GET  | results?limit=0      | ``                                          | 400 | limit must be
            GET  | results?suite=%00a   | ``                                          | 400 | suite must be
            GET  | runs/7               | ``                                          | 404 | no run '7'
            """)
    void aWrongRequestGetsAProblemDocumentWithTheCause(
            String method, String path, String body, int status, String cause) {
        Rest.Answer answer = team.send(method, path, body);
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.type()).startsWith("application/problem+json");
        assertThat(answer.json().path("detail").asText()).contains(cause);
    }
}
