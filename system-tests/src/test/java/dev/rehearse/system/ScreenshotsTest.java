package dev.rehearse.system;

import static dev.rehearse.system.Pictures.numbered;
import static dev.rehearse.system.Pictures.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScreenshotsTest extends Team {
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    @BeforeEach
    void scriptModel() {
        provider.model("eyes", Pictures::verdict);
    }

    @AfterEach
    void release() {
        released.complete(true);
    }

    @Test
    void aTallPageIsShownWholeAndInSectionsAndItsFaultIsPlacedOnThePage() {
        provider.model("eyes", Reply.text("""
                {"scores": {"tidy": {"reason": "It overlaps.", "quote": "Pay now", "value": false}},
                 "deductions": [{"check": "tidy", "severity": "major", "message": "It overlaps.", "quote": "Pay now",
                                 "region": {"image": 4, "left": 0, "top": 900, "right": 500, "bottom": 1000}}]}"""));

        JsonNode verdict = team.post("screenshots", request(Pictures.sized(1, 1000, 4000)));

        assertThat(provider.requests("eyes")).hasSize(1);
        List<Picture> shown = Pictures.shownIn(provider.requests("eyes").getFirst());
        assertThat(shown).extracting(Picture::width).containsExactly(392, 1000, 1000, 1000);
        assertThat(verdict.path("success").asBoolean(true)).isFalse();
        JsonNode region = verdict.at("/deductions/0/region");
        assertThat(region.path("y").asInt() + region.path("height").asInt()).isEqualTo(4000);
        assertThat(region.path("width").asInt()).isEqualTo(500);
        assertThat(verdict.at("/deductions/0").has("quote")).isFalse();
        String hash = team.get("runs/" + verdict.path("id").asText())
                .at("/screenshots/0")
                .asText();
        assertThat(team.send("GET", "screenshots/images/" + hash, "").type()).isEqualTo("image/png");
    }

    @Test
    void bothWaysInShareOneLaneAndEqualRequestsAreJudgedOnce() {
        provider.model("eyes", request -> Pictures.verdict(request).after(Duration.ofMillis(30)));
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<JsonNode>> answers = IntStream.range(0, 24)
                    .mapToObj(index -> CompletableFuture.supplyAsync(
                            () -> index < 18
                                    ? team.post("screenshots", request(numbered(index % 6)))
                                    : team.post("evaluate", Pictures.evaluation(numbered(index))),
                            callers))
                    .toList();

            assertThat(answers.stream()
                            .map(answer -> answer.join().path("success").asBoolean()))
                    .containsExactlyElementsOf(IntStream.range(0, 24)
                            .mapToObj(index -> index % 2 == 0)
                            .toList());
        }
        assertThat(provider.peakConcurrency()).isEqualTo(1);
        assertThat(provider.requests("eyes")).hasSize(12);
        await().until(() -> team.get("results").at("/summary/runs").asInt() == 24);
    }

    @Test
    void aRequestWaitsForItsEqualAlthoughACachedOneCameBetween() {
        holdTheLane();
        List<JsonNode> tickets = IntStream.of(1, 2, 1, 2)
                .mapToObj(number -> ticket(team, number))
                .toList();
        provider.model("eyes", request -> Pictures.verdict(request).after(Duration.ofMillis(300)));
        released.complete(true);

        tickets.forEach(this::verdict);
        assertThat(seen()).containsExactly(0, 1, 2);
    }

    @Test
    void eachProjectIsServedInOrderAndProjectsTakeTurns() throws IOException {
        Rest other = Up.shared().admin.newProject(provider, 8);
        holdTheLane();
        List<JsonNode> own = IntStream.rangeClosed(1, 5)
                .mapToObj(number -> ticket(team, number))
                .toList();
        List<JsonNode> others =
                IntStream.of(11, 12).mapToObj(number -> ticket(other, number)).toList();

        assertThat(own.stream().map(ticket -> ticket.path("place").asInt())).containsExactly(2, 3, 4, 5, 6);
        assertThat(others.getFirst().path("place").asInt()).isEqualTo(2);
        assertThat(other.send("GET", "screenshots/" + own.getFirst().path("id").asText(), "")
                        .status())
                .isEqualTo(404);
        assertThat(other.get("screenshots").path("jobs")).hasSize(2);
        released.complete(true);

        assertThat(verdict(own.getLast()).path("outcome").asText()).isEqualTo("fail");
        assertThat(seen()).containsExactly(0, 1, 11, 2, 12, 3, 4, 5);
    }

    @Test
    void aCallerWhoHangsUpOrWithdrawsCostsNoInference() throws IOException {
        holdTheLane();
        try (Socket screenshot = post("screenshots", request(numbered(1)));
                Socket evaluation = post("evaluate", Pictures.evaluation(numbered(2)))) {
            await().until(() -> team.get("screenshots").path("jobs").size() == 3
                    && screenshot.isConnected()
                    && evaluation.isConnected());
        }
        team.send("DELETE", "screenshots/" + ticket(team, 3).path("id").asText(), "");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> team.get("screenshots").path("jobs").size() == 1);
        JsonNode last = ticket(team, 4);
        released.complete(true);

        verdict(last);
        assertThat(seen()).containsExactly(0, 4);
    }

    @Test
    void outOfMemoryIsTriedAgainAndWhatAlwaysFailsIsSetAside() {
        provider.model(
                "eyes",
                request -> Pictures.numberIn(request) == 1 || seen().size() == 2
                        ? Reply.error(500, "CUDA error: out of memory")
                        : Pictures.verdict(request));
        JsonNode hopeless = ticket(team, 1);

        assertThat(team.post("screenshots", request(numbered(2)))
                        .path("success")
                        .asBoolean())
                .isTrue();
        JsonNode verdict = verdict(hopeless);
        assertThat(verdict.path("fault").asText()).isEqualTo("judge");
        assertThat(verdict.path("failure_reason").asText()).contains("set aside", "out of memory");
        assertThat(seen()).hasSize(6).endsWith(1);
        assertThat(team.get("screenshots").path("set_aside")).hasSize(1);
    }

    @Test
    void pixelsThatAPersonApprovedNeedNoModel() {
        JsonNode first = team.post("screenshots", request(numbered(1), "baseline", "cart"));
        assertThat(first.path("success").asBoolean(true)).isFalse();
        team.post(
                "screenshots/baselines",
                Json.text(Map.of(
                        "name",
                        "cart",
                        "image",
                        team.get("runs/" + first.path("id").asText())
                                .at("/screenshots/0")
                                .asText())));
        String sameInAnotherFile = Base64.getEncoder()
                .encodeToString(Arrays.copyOf(Base64.getDecoder().decode(numbered(1)), 500));

        JsonNode same = team.post("screenshots", request(sameInAnotherFile, "baseline", "cart"));
        assertThat(same.path("success").asBoolean()).isTrue();
        assertThat(same.at("/judge/model").asText()).isEqualTo("baseline");
        assertThat(team.post("screenshots", request(numbered(3), "baseline", numbered(3)))
                        .path("success")
                        .asBoolean())
                .isTrue();
        assertThat(seen()).containsExactly(1);

        JsonNode taller = team.post("screenshots", request(Pictures.sized(1, 40, 40), "baseline", "cart"));
        assertThat(taller.path("success").asBoolean(true)).isFalse();
        assertThat(taller.at("/baseline/changed").asDouble()).isEqualTo(0.25);
    }

    @Test
    void whatIsNoPictureOrTooLargeIsRefusedFromItsHeader() {
        byte[] png = Base64.getDecoder().decode(numbered(1));
        byte[] huge = ByteBuffer.wrap(png.clone())
                .putInt(16, 30_000)
                .putInt(20, 30_000)
                .array();
        Function<byte[], Rest.Answer> send = file ->
                team.send("POST", "screenshots", request(Base64.getEncoder().encodeToString(file)));

        assertThat(send.apply("<html>".getBytes(UTF_8)).json().path("cause").asText())
                .isEqualTo("image is not a PNG or JPEG file.");
        assertThat(send.apply(huge).text()).contains("30000 by 30000 pixels");
        assertThat(send.apply(Arrays.copyOf(png, 50))
                        .json()
                        .path("failure_reason")
                        .asText())
                .contains("damaged");
        assertThat(seen()).isEmpty();
    }

    @Test
    void aStoredRunIsJudgedAgainWithItsScreenshot() {
        String run = team.post("evaluate", Pictures.evaluation(numbered(2)))
                .path("id")
                .asText();
        team.get("runs/" + run);
        provider.model("other eyes", Reply.scores(Map.of("tidy", false)));

        String batch = team.post(
                        "backtests",
                        Json.text(Map.of(
                                "suite", "evaluate", "criteria", Pictures.RUBRIC, "judge_model", "mock/other eyes")))
                .path("id")
                .asText();

        assertThat(column(team.finishedReport(batch).path("runs"), "outcome")).containsExactly("fail");
        assertThat(Pictures.numberIn(provider.requests("other eyes").getFirst()))
                .isEqualTo(2);
    }

    @Test
    void anImportedRunIsJudgedWithItsScreenshotWhichGoesWhenTheRunDoes() {
        team.post(
                "suites",
                Json.text(Map.of("name", "seen", "criteria", Pictures.RUBRIC, "judge", Map.of("model", "mock/eyes"))));
        String batch = team.post(
                        "imports?suite=seen",
                        Json.text(Map.of("calls", List.of(), "screenshots", List.of(numbered(3)))))
                .path("batch")
                .asText();

        JsonNode row = team.finishedReport(batch).at("/runs/0");
        assertThat(row.path("outcome").asText()).isEqualTo("fail");
        String run = "runs/" + row.path("id").asText();
        String image =
                "screenshots/images/" + team.get(run).at("/screenshots/0").asText();
        assertThat(team.send("GET", image, "").status()).isEqualTo(200);
        team.send("DELETE", run, "");
        assertThat(team.send("GET", image, "").status()).isEqualTo(404);
    }

    /** The model works on picture 0 until it is released. */
    private void holdTheLane() {
        provider.model(
                "eyes",
                request -> released.thenApply(go -> Pictures.verdict(request)).join());
        ticket(team, 0);
        await().until(() -> !seen().isEmpty());
    }

    private static JsonNode ticket(Rest caller, int number) {
        return caller.post("screenshots", request(numbered(number), "wait", "0s"));
    }

    private JsonNode verdict(JsonNode ticket) {
        return team.get("screenshots/" + ticket.path("id").asText() + "?wait=1m");
    }

    private List<Integer> seen() {
        return provider.requests("eyes").stream().map(Pictures::numberIn).toList();
    }

    private Socket post(String path, String body) throws IOException {
        Socket line = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(team.url()).getPort());
        line.getOutputStream()
                .write(
                        "POST /api/v1/%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                                .formatted(path, team.key(), body.length(), body)
                                .getBytes(UTF_8));
        return line;
    }
}
