package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.cli.platform.Api;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.picture.Canvas;
import dev.rehearse.core.suite.SuiteArchive;
import dev.rehearse.core.suite.SuiteBundle;
import java.awt.image.BufferedImage;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a platform with a small heap, which running out of memory would end, and with low rates. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LimitsTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final int LAST = Integer.MAX_VALUE;

    private static Up up;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        up = new Up(new Shell(folder)
                .with("REHEARSE_JAVA_OPTS", "-Xmx512m")
                .with("REHEARSE_RATE_REQUESTS", "60")
                .with("REHEARSE_RATE_WRONG_KEYS", "5"));
    }

    @AfterAll
    static void stop() {
        up.close();
    }

    @Test
    void aSmallEndpointRefusesALargeBodyHoweverItIsSent() throws IOException {
        byte[] large = ("{\"name\": \"" + "a".repeat(1 << 20) + "\"}").getBytes(UTF_8);

        assertRefused(post("keys", large).join(), 413, "limit of 1 MB");
        assertRefused(post("keys", gzip(large)).join(), 413, "Unpacked");
        assertRefused(
                post("keys", HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))
                        .join(),
                413,
                "limit of 1 MB");
    }

    @ParameterizedTest
    @CsvSource({"/api/v1/imports, 401", "/api/v1/live/made-up/relay, 401", "/internal/v1/access, 401", "/login, 413"})
    void aStrangerIsRefusedBeforeSendingTheBody(String path, int status) throws IOException {
        try (Socket socket = new Socket(
                java.net.InetAddress.getLoopbackAddress(),
                URI.create(up.admin.url()).getPort())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream()
                    .write(("POST " + path + " HTTP/1.1\r\nHost: here\r\nContent-Length: 9000000\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"evaluate", "suites", "threads", "labels", "otlp/v1/traces", "imports"})
    void aBodyThatWouldFillTheHeapOnceParsedIsRefused(String path) throws IOException {
        byte[] dense = gzip(("{\"messages\": [" + "{},".repeat(5_000_000) + "{}]}").getBytes(UTF_8));

        assertRefused(post(path, dense).join(), path.equals("imports") ? 400 : 413, "larger heap");
    }

    @Test
    void soIsOneInsideAnArchive() throws IOException {
        byte[] rows = gzip("a\n".repeat(5_000_000).getBytes(UTF_8));
        byte[] archive = SuiteArchive.pack(new SuiteBundle("suite.yaml", new TreeMap<>(Map.of("rows.csv.gz", rows))));

        assertRefused(post("suites", archive).join(), 413, "larger heap");
    }

    @Test
    void soAreSmallFilesOfManyPixels() throws IOException {
        byte[] request = Json.bytes(Map.of(
                "image", blank(7000), "baseline", blank(7001), "goal", "Pay.", "judge", Map.of("model", "eyes/m")));
        up.admin.post("connections", "{\"name\": \"eyes\", \"url\": \"" + up.admin.url() + "\"}");

        assertRefused(post("screenshots", request).join(), 400, "larger heap");
    }

    @Test
    void aliasesCannotMultiplyALongText() {
        String suite = "a: &a " + "x".repeat(100_000) + "\nstate: {b: [" + "*a,".repeat(20_000) + "]}";

        assertRefused(post("suites", suite.getBytes(UTF_8)).join(), 400, "aliases repeat more than the limit");
    }

    @Test
    void largeBodiesTakeTurns() {
        byte[] heavy = ("{\"unknown\": [" + "{},".repeat(1_000_000) + "{}]}").getBytes(UTF_8);

        List<CompletableFuture<HttpResponse<String>>> sent =
                Stream.generate(() -> post("evaluate", heavy)).limit(12).toList();

        assertThat(sent).extracting(answer -> answer.join().statusCode()).isSubsetOf(400, 429);
        assertRefused(post("evaluate", heavy).join(), 400, "unknown");
    }

    @Test
    void aKeyPastItsRateIsToldToWaitAndTheCommandDoes() throws Exception {
        Rest eager = up.admin.as(
                up.admin.post("keys", "{\"role\": \"viewer\"}").path("key").asText());

        Rest.Answer refused = Stream.generate(() -> eager.send("GET", "me", ""))
                .limit(1000)
                .filter(answer -> answer.status() != 200)
                .findFirst()
                .orElseThrow();

        assertThat(refused.status()).isEqualTo(429);
        assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
        assertThat(refused.text()).contains("60 requests a minute");
        assertThat(up.admin.send("GET", "me", "").status()).isEqualTo(200);
        Api command = new Api(eager.url(), eager.key(), null);
        assertThat(List.of(command.get("me"), command.get("me"))).allMatch(me -> me.has("role"));
    }

    /** Last, since no new key is admitted for a while after it. */
    @Test
    @Order(LAST)
    void guessingKeysIsSlowedWithoutShuttingOutThoseWhoHaveOne() {
        up.admin.get("me");
        assertThat(IntStream.range(0, 20)
                        .map(again -> up.admin.as("stale").send("GET", "me", "").status()))
                .containsOnly(401);

        assertThat(IntStream.range(0, 20)
                        .map(guess -> up.admin
                                .as("guess" + guess)
                                .send("GET", "me", "")
                                .status()))
                .startsWith(401)
                .contains(429);
        assertThat(Stream.of("a", "b").map(guess -> signIn(guess).statusCode())).contains(429);
        assertThat(signIn(up.admin.key()).statusCode()).isEqualTo(303);
        assertThat(up.admin.send("GET", "me", "").status()).isEqualTo(200);
    }

    private static HttpResponse<String> signIn(String key) {
        return HTTP.sendAsync(
                        HttpRequest.newBuilder(URI.create(up.admin.url() + "/login"))
                                .header("Content-Type", "application/x-www-form-urlencoded")
                                .POST(HttpRequest.BodyPublishers.ofString("key=" + key.strip()))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static CompletableFuture<HttpResponse<String>> post(String path, byte[] body) {
        return post(path, HttpRequest.BodyPublishers.ofByteArray(body));
    }

    private static CompletableFuture<HttpResponse<String>> post(String path, HttpRequest.BodyPublisher body) {
        return HTTP.sendAsync(
                HttpRequest.newBuilder(URI.create(up.admin.url() + "/api/v1/" + path))
                        .header("Authorization", "Bearer " + up.admin.key().strip())
                        .header("Content-Type", "application/json")
                        .POST(body)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static void assertRefused(HttpResponse<String> answer, int status, String cause) {
        assertThat(answer.body()).contains(cause);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    }

    private static String blank(int side) {
        return Base64.getEncoder()
                .encodeToString(Canvas.png(new BufferedImage(side, side, BufferedImage.TYPE_BYTE_BINARY)));
    }

    private static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream stream = new GZIPOutputStream(packed)) {
            stream.write(content);
        }
        return packed.toByteArray();
    }
}
