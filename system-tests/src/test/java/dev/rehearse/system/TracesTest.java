package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.JsonFormat;
import dev.rehearse.core.json.Json;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracesTest {
    private static final String PROTOBUF = "application/x-protobuf";
    private static final String JSON = "application/json";
    private static final String RULES = "{name: shop, rules: [{name: looks first, call: refund, after: get_order}]}";
    private static final Duration QUIET = Duration.ofMillis(300);
    private static final Duration ROOT_WAIT = Duration.ofSeconds(3);
    private static final Duration RETENTION = Duration.ofSeconds(8);
    private static final int ROOT = 1;
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static Up up;
    private final String trace = newTraceId();
    private final long began = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    private final String project = "p" + UUID.randomUUID();
    private Rest team;

    @BeforeAll
    static void startPlatform(@TempDir Path folder) throws IOException {
        up = new Up(new Shell(folder)
                .with("REHEARSE_TRACE_QUIET", QUIET.toString())
                .with("REHEARSE_TRACE_ROOT_WAIT", ROOT_WAIT.toString())
                .with("REHEARSE_TRACE_RETENTION", RETENTION.toString()));
    }

    @AfterAll
    static void stopPlatform() {
        up.close();
    }

    @BeforeEach
    void startProject() {
        up.admin.post("projects", Json.text(Map.of("name", project)));
        team = withRole("editor");
        team.post("suites", RULES);
    }

    @ParameterizedTest
    @CsvSource({PROTOBUF + ", gzip", PROTOBUF + ", identity", JSON + ", gzip", JSON + ", identity"})
    void aTraceBecomesACheckedRun(String type, String compression) throws IOException {
        ExportTraceServiceRequest request = request(root(), tool(2, "get_order"), tool(3, "refund"));
        byte[] body = type.equals(JSON) ? json(request) : request.toByteArray();

        HttpResponse<byte[]> answer =
                post(team, type, compression.equals("gzip") ? gzip(body) : body, "Content-Encoding", compression);

        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.headers().firstValue("Content-Type").orElse("")).startsWith(type);
        assertThat(answer.body()).asString(UTF_8).isEqualTo(type.equals(JSON) ? "{}" : "");
        assertThat(awaitRun("pass").path("calls").findValuesAsText("tool")).containsExactly("get_order", "refund");
    }

    @Test
    void spansComeInAnyOrderAndTwiceAndALateOneReplacesTheVerdict() throws IOException {
        export(tool(4, "refund"), tool(4, "refund"));
        export(tool(3, "get_order"), root(), tool(4, "refund"));
        assertThat(awaitRun("pass").path("calls")).hasSize(2);

        export(tool(2, "refund"), root());

        assertThat(awaitRun("fail").path("calls").findValuesAsText("tool"))
                .containsExactly("refund", "get_order", "refund");
    }

    @Test
    void onlyTheLastRevisionIsSummedAndAllAreDeletedTogether() throws IOException {
        export(root(), tool(3, "get_order"), tool(4, "refund"));
        String first = awaitRun("pass").path("id").asText();
        export(tool(2, "refund"));
        String last = awaitRun("fail").path("id").asText();
        assertThat(team.get("results?suite=shop").path("summary").toString())
                .startsWith("{\"runs\":1,\"passed\":0,\"failed\":1,");

        assertThat(withRole("admin").send("DELETE", "runs/" + last, "").status())
                .isEqualTo(204);

        assertThat(team.send("GET", "runs/" + first, "").status()).isEqualTo(404);
        assertThat(team.get("results?suite=shop").path("summary").toString())
                .startsWith("{\"runs\":0,\"passed\":0,\"failed\":0,");
    }

    @Test
    void aTraceWithoutItsRootErrsUntilTheRootComes() throws IOException {
        export(tool(2, "get_order"));
        await().during(QUIET.multipliedBy(4)).until(() -> rows("shop").isEmpty());
        awaitRun("error");

        export(root());

        awaitRun("pass");
    }

    @Test
    void anOldTraceThatIsResentLeavesItsRunAsItIs() throws IOException {
        export(root(), tool(2, "get_order"), tool(3, "refund"));
        JsonNode run = awaitRun("pass");

        // Repeating a span must not reopen the trace, or it would never grow old.
        await().atMost(RETENTION.multipliedBy(3))
                .pollInterval(QUIET)
                .until(() ->
                        export(root(), tool(3, "refund")).getPartialSuccess().getRejectedSpans() == 2);

        await().during(QUIET.multipliedBy(5)).until(() -> awaitRun("pass").equals(run));
    }

    @Test
    void manySendersAtOnceGiveOneRunForEachTrace() {
        List<String> traces = Stream.generate(TracesTest::newTraceId).limit(40).toList();
        try (ExecutorService senders = Executors.newVirtualThreadPerTaskExecutor()) {
            Stream.of(root(), tool(2, "get_order"), tool(3, "refund"), root(), tool(3, "refund"))
                    .map(span -> {
                        List<Span> batch = new ArrayList<>(traces.stream()
                                .map(id -> span.toBuilder()
                                        .setTraceId(ByteString.fromHex(id))
                                        .build())
                                .toList());
                        Collections.shuffle(batch);
                        return CompletableFuture.supplyAsync(
                                () -> post(
                                        team,
                                        PROTOBUF,
                                        request(batch.toArray(Span[]::new)).toByteArray()),
                                senders);
                    })
                    .toList()
                    .forEach(answer -> assertThat(answer.join().statusCode()).isEqualTo(200));
        }

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(rows("shop")
                                .valueStream()
                                .map(row -> row.path("case").asText()
                                        + row.path("outcome").asText()))
                        .containsExactlyInAnyOrderElementsOf(
                                traces.stream().map(id -> id + "pass").toList()));
    }

    @Test
    void theHeaderNamesTheSuite() {
        post(team, PROTOBUF, request(root(), tool(2, "refund")).toByteArray(), "Rehearse-Suite", "other");

        await().untilAsserted(() ->
                assertThat(rows("other").findValuesAsText("outcome")).containsExactly("skipped"));
        assertThat(rows("shop")).isEmpty();
    }

    @Test
    void maskedValuesStillMatchEachOther() throws IOException {
        up.admin.post("projects/" + project, "{\"mask\": true}");
        team.post("suites", RULES.replace("after: get_order", "after: get_order, same: [mail]"));
        KeyValue arguments = attribute("gen_ai.tool.call.arguments", "{\"mail\": \"ada@example.com\"}");

        export(root(), tool(2, "get_order", arguments), tool(3, "refund", arguments));

        assertThat(awaitRun("pass").toString()).contains("mail").doesNotContain("ada@example.com");
    }

    @Test
    void aTraceThatLostASpanNeverPasses() throws IOException {
        Span malformed = tool(3, "refund").toBuilder().clearStartTimeUnixNano().build();

        var partial = export(root(), tool(2, "get_order"), malformed).getPartialSuccess();

        assertThat(partial.getRejectedSpans()).isEqualTo(1);
        assertThat(partial.getErrorMessage()).contains("startTimeUnixNano");
        awaitRun("error");
    }

    @Test
    void aTraceOverItsLimitNeverPasses() throws IOException {
        Span[] spans = Stream.concat(
                        Stream.of(root(), tool(2, "get_order")),
                        IntStream.rangeClosed(3, 10_001)
                                .mapToObj(id -> span(id).setName("query").build()))
                .toArray(Span[]::new);

        assertThat(export(spans).getPartialSuccess().getRejectedSpans()).isEqualTo(1);
        awaitRun("error");
    }

    @Test
    void badRequestsAreRefusedWithAStatusInTheirOwnEncoding() throws IOException {
        byte[] good = request(root()).toByteArray();

        assertRefused(
                post(team, PROTOBUF, Arrays.copyOf(good, good.length - 3)), 400, "not an ExportTraceServiceRequest");
        assertRefused(post(team, JSON, "{\"resourceSpans\": [".getBytes(UTF_8)), 400, "not valid JSON");
        assertRefused(post(team, JSON, "{\"resourceSpans\": 1}".getBytes(UTF_8)), 400, "must be a list");
        assertRefused(post(team, PROTOBUF, good, "Content-Encoding", "gzip"), 400, "not valid gzip");
        assertRefused(post(team, PROTOBUF, good, "Rehearse-Suite", "x".repeat(201)), 400, "Rehearse-Suite");
        assertRefused(
                post(team, PROTOBUF, gzip(new byte[(64 << 20) + 1]), "Content-Encoding", "gzip"),
                413,
                "limit of 64 MB");
        assertRefused(post(team, PROTOBUF, good, "Content-Encoding", "br"), 415, "gzip");
        assertRefused(post(team, "text/plain", good), 415, PROTOBUF);
        assertRefused(post(team.as("wrong"), PROTOBUF, good), 401, "key");
        assertRefused(post(withRole("viewer"), PROTOBUF, good), 403, "editor");
        assertThat(post(team, PROTOBUF, new byte[0]).statusCode()).isEqualTo(200);
        assertThat(post(team, JSON, "{\"spans\": []}".getBytes(UTF_8)).body())
                .asString(UTF_8)
                .contains("nothing was stored");
    }

    private static void assertRefused(HttpResponse<byte[]> answer, int status, String cause) throws IOException {
        boolean protobuf = answer.request().headers().allValues("Content-Type").contains(PROTOBUF);
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(answer.headers().firstValue("Content-Type").orElse("")).startsWith(protobuf ? PROTOBUF : JSON);
        assertThat(
                        protobuf
                                ? com.google.rpc.Status.parseFrom(answer.body()).getMessage()
                                : Json.read(answer.body(), JsonNode.class)
                                        .path("message")
                                        .asText())
                .contains(cause);
    }

    private Rest withRole(String role) {
        return up.admin.as(up.admin
                .post("keys", Json.text(Map.of("role", role)), "Rehearse-Project", project)
                .path("key")
                .asText());
    }

    private JsonNode rows(String suite) {
        return team.get("results?suite=" + suite).path("rows");
    }

    /** The suite's only run, once it has this outcome. */
    private JsonNode awaitRun(String outcome) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(rows("shop")
                                .valueStream()
                                .map(row -> row.path("outcome").asText()))
                        .containsExactly(outcome));
        JsonNode row = rows("shop").get(0);
        assertThat(row.path("case").asText()).isEqualTo(trace);
        return team.get("runs/" + row.path("id").asText());
    }

    private ExportTraceServiceResponse export(Span... spans) throws IOException {
        HttpResponse<byte[]> answer = post(team, PROTOBUF, request(spans).toByteArray());
        assertThat(answer.statusCode()).isEqualTo(200);
        return ExportTraceServiceResponse.parseFrom(answer.body());
    }

    private static HttpResponse<byte[]> post(Rest sender, String type, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(sender.url() + "/api/v1/otlp/v1/traces"))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .headers("Content-Type", type, "Authorization", "Bearer " + sender.key());
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }

    private static ExportTraceServiceRequest request(Span... spans) {
        ResourceSpans.Builder resource = ResourceSpans.newBuilder();
        resource.getResourceBuilder().addAttributes(attribute("service.name", "shop"));
        resource.addScopeSpansBuilder().addAllSpans(List.of(spans));
        return ExportTraceServiceRequest.newBuilder().addResourceSpans(resource).build();
    }

    /** OTLP's JSON differs from protobuf's in having its ids in hex. */
    private static byte[] json(ExportTraceServiceRequest request) throws IOException {
        return Pattern.compile("(?<=Id\": \")[^\"]+")
                .matcher(JsonFormat.printer().printingEnumsAsInts().print(request))
                .replaceAll(id -> HexFormat.of()
                        .formatHex(Base64.getDecoder().decode(Json.read('"' + id.group() + '"', String.class))))
                .getBytes(UTF_8);
    }

    private static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream stream = new GZIPOutputStream(packed)) {
            stream.write(content);
        }
        return packed.toByteArray();
    }

    private Span root() {
        return span(ROOT)
                .clearParentSpanId()
                .setEndTimeUnixNano(began + 1_000_000)
                .addAttributes(attribute("gen_ai.operation.name", "invoke_agent"))
                .build();
    }

    private Span tool(int id, String name, KeyValue... more) {
        return span(id).addAttributes(attribute("gen_ai.operation.name", "execute_tool"))
                .addAttributes(attribute("gen_ai.tool.name", name))
                .addAllAttributes(List.of(more))
                .build();
    }

    /** Spans follow one another in the order of their ids. */
    private Span.Builder span(int id) {
        return Span.newBuilder()
                .setTraceId(ByteString.fromHex(trace))
                .setSpanId(spanId(id))
                .setParentSpanId(spanId(ROOT))
                .setStartTimeUnixNano(began + 10L * id)
                .setEndTimeUnixNano(began + 10L * id + 5);
    }

    private static ByteString spanId(long id) {
        return ByteString.fromHex(HexFormat.of().toHexDigits(id));
    }

    private static String newTraceId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private static KeyValue attribute(String key, String value) {
        return KeyValue.newBuilder()
                .setKey(key)
                .setValue(AnyValue.newBuilder().setStringValue(value))
                .build();
    }
}
