package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import dev.rehearse.core.json.Json;
import dev.rehearse.standalone.LocalPostgres;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a platform that exports its traces and writes its log as the separate services do. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringTest {
    private static final List<ExportTraceServiceRequest> EXPORTS = new CopyOnWriteArrayList<>();

    @TempDir
    static Path folder;

    private static HttpServer collector;
    private static Up up;

    private final MockProvider provider = Shop.provider(Duration.ZERO);
    private final Rest team = up.admin.newProject(provider, 8);

    @BeforeAll
    static void start() throws IOException {
        collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 16);
        collector.createContext("/v1/traces", exchange -> {
            try (exchange) {
                if ("Basic a+b=".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                    EXPORTS.add(ExportTraceServiceRequest.parseFrom(exchange.getRequestBody()));
                }
                exchange.sendResponseHeaders(200, -1);
            }
        });
        collector.start();
        up = new Up(new Shell(folder)
                .with(
                        "REHEARSE_OTLP_ENDPOINT",
                        "http://127.0.0.1:" + collector.getAddress().getPort())
                .with("REHEARSE_OTLP_HEADERS", "Authorization=Basic%20a+b=")
                .with("REHEARSE_TRACE_QUIET", "100ms")
                .with("QUARKUS_LOG_CONSOLE_JSON_ENABLED", "true"));
    }

    @AfterAll
    static void stop() {
        if (Files.exists(postmasterFile())) {
            up.close();
        } else {
            // It would wait for its database.
            up.kill();
        }
        collector.stop(0);
    }

    @AfterEach
    void closeProvider() {
        provider.close();
    }

    @Test
    @Order(1)
    void everyQueryNamesMetricsThatAreServedAndNoLabelIsAProjects() throws IOException {
        String batch = team.start(Shop.suite("mock", 10));
        team.finishedReport(batch);
        Path monitoring = Shell.ROOT.resolve("deploy/monitoring");
        List<String> named = Stream.of(
                        Json.parseOrText(Files.readString(monitoring.resolve("dashboard.json"))),
                        new YAMLMapper()
                                .readTree(monitoring.resolve("alerts.yml").toFile()))
                .flatMap(file -> file.findValuesAsText("expr").stream())
                // Every name with an underscore that is no function and no variable.
                .flatMap(query -> Pattern.compile("(?<![$\\w])[a-z]++_\\w++(?!\\()")
                        .matcher(query)
                        .results())
                .map(MatchResult::group)
                .toList();

        String served = metrics();
        assertThat(named)
                .hasSizeGreaterThan(30)
                .allSatisfy(name -> assertThat(served).containsPattern("(?m)^" + name + "[{ ]"));
        assertThat(served).doesNotContain("shop", "mock", batch);
        await().untilAsserted(() -> assertThat(metrics())
                .contains(
                        "rehearse_results_total{outcome=\"pass\"} 9.0",
                        "rehearse_model_calls_seconds_count{outcome=\"answered\"} 30.0",
                        "rehearse_workers{queue=\"judge\"} 1.0",
                        "rehearse_jobs_backlog{queue=\"gpu\"} 0.0",
                        "rehearse_database_up 1.0"));
    }

    @Test
    @Order(2)
    void cancelledRunsAreNoFaultsToBePagedFor() {
        provider.model("agent", Reply.text("Late.").after(Duration.ofMinutes(5)));
        String batch = team.start(Shop.suite("mock", 3));
        team.post("batches/" + batch + "/cancel", "");

        assertThat(team.finishedReport(batch).findValuesAsText("fault")).containsOnly("platform");
        assertThat(metrics()).contains("rehearse_faults_total{fault=\"platform\"} 0.0", "rehearse_runs_lost_total 0.0");
    }

    @Test
    void aRunIsOneTraceThatHoldsNothingItSaidAndNeverComesBackAsARun() throws Exception {
        String run = team.finishedReport(team.start(Shop.suite("mock", 1)))
                .at("/runs/0/id")
                .asText();

        awaitSteps(
                run,
                "run",
                "run > due",
                "run > simulation",
                "simulation > model call",
                "simulation > model call",
                "run > judge",
                "judge > model call",
                "run > store");
        assertThat(EXPORTS.toString()).doesNotContain("Refunded", "Polite", "sk-test-secret");
        try (HttpClient http = HttpClient.newHttpClient()) {
            for (ExportTraceServiceRequest export : EXPORTS) {
                HttpRequest request = HttpRequest.newBuilder(URI.create(team.url() + "/api/v1/otlp/v1/traces"))
                        .headers("Authorization", "Bearer " + team.key(), "Content-Type", "application/x-protobuf")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(export.toByteArray()))
                        .build();
                assertThat(http.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(200);
            }
        }
        await().until(() -> sql("select from simulation.traces having bool_and(sealed_at is not null)"));
        assertThat(sql("select from simulation.traces where revision > 0")).isFalse();
    }

    @Test
    void anEvaluationsTracePassesThroughTheGpuQueue() {
        provider.model("eyes", Pictures::verdict);
        String run = team.post("evaluate", Pictures.evaluation(Pictures.numbered(2)))
                .path("id")
                .asText();

        awaitSteps(run, "run", "run > evaluate", "run > gpu", "gpu > model call", "run > store");
    }

    @Test
    void aKeyThatItsProviderEchoesIsInNoSpanAndNoLine() throws IOException {
        provider.model("agent", Reply.error(401, "Incorrect API key provided: sk-test-secret"));
        String run = team.finishedReport(team.start(Shop.suite("mock", 1)))
                .at("/runs/0/id")
                .asText();

        await().untilAsserted(() -> assertThat(spans(run))
                .filteredOn(span -> span.getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR)
                .extracting(Span::getName)
                .containsExactlyInAnyOrder("model call", "run"));
        assertThat(EXPORTS + Files.readString(up.shell.home.log())).doesNotContain("sk-test-secret");
    }

    @Test
    void aFailingJobIsLoggedWithItsRunAndWithoutTheSecretThatItQuotes() throws Exception {
        provider.model("agent", Reply.text("Late.").after(Duration.ofMinutes(5)));
        String batch = team.start(Shop.suite("mock", 1));
        sql(
                "insert into platform.jobs (queue, batch, run_index, project, width, message) select 'judge', id, 0, project, 1, convert_to(?, 'UTF8') from scheduler.batches where id = ?::uuid",
                Json.text(Map.of("type", up.admin.key())),
                batch);
        String run = team.finishedReport(batch).at("/runs/0/id").asText();

        assertThat(Files.readAllLines(up.shell.home.log()).stream()
                        .filter(line -> line.contains(run))
                        .map(Json::parseOrText))
                .hasSize(3)
                .allSatisfy(line -> {
                    assertThat(line.path("mdc"))
                            .isEqualTo(Json.tree(Map.of("run", run, "batch", batch, "trace_id", traceId(run))));
                    assertThat(line.path("stackTrace").asText()).contains("[hidden]", "Verdicts.java");
                });
        assertThat(Files.readString(up.shell.home.log())).doesNotContain(up.admin.key());
        await().untilAsserted(() -> assertThat(metrics())
                .contains("rehearse_attempts_lost_total{queue=\"judge\"} 3.0", "rehearse_runs_lost_total 1.0"));
    }

    @Test
    void aSeparateServiceLogsJsonWithoutThePasswordOfItsDatabase() throws Exception {
        Shell.Finished failed = new Shell(folder)
                .with(
                        "QUARKUS_DATASOURCE_JDBC_URL",
                        "jdbc:postgres://127.0.0.1:" + Shell.freePort() + "/db?password=hunter2")
                .with("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:" + Shell.freePort())
                .with("REHEARSE_SERVICE_KEY", "k".repeat(32))
                .java(List.of(
                        "-jar",
                        Shell.ROOT
                                .resolve("judge-service/target/quarkus-app/quarkus-run.jar")
                                .toString()))
                .finish();

        assertThat(failed.out().lines().map(Json::parseOrText)).allMatch(line -> line.has("level"));
        assertThat(failed.out() + failed.err()).contains("password=[hidden]").doesNotContain("hunter2");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void withoutItsDatabaseItIsLiveAndItsMetricsSaySo() throws Exception {
        long postgres = Long.parseLong(postmaster().getFirst());
        assertThat(new ProcessBuilder("sh", "-c", "kill -QUIT " + postgres)
                        .start()
                        .waitFor())
                .isZero();

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(metrics())
                        .contains("rehearse_database_up 0.0", "rehearse_jobs_backlog{queue=\"judge\"} NaN")
                        .containsPattern("rehearse_outages_total\\{of=\"postgresql\"} [1-9]"));
        assertThat(team.send("GET", "/q/health/live", "").status()).isEqualTo(200);
    }

    /** Each is a span's name, after that of its parent. */
    private static void awaitSteps(String run, String... steps) {
        await().untilAsserted(() -> {
            List<Span> spans = spans(run);
            Map<ByteString, String> names = spans.stream().collect(Collectors.toMap(Span::getSpanId, Span::getName));
            assertThat(spans)
                    .map(span -> (span.getParentSpanId().isEmpty() ? "" : names.get(span.getParentSpanId()) + " > ")
                            + span.getName())
                    .containsExactlyInAnyOrder(steps);
        });
    }

    private static List<Span> spans(String run) {
        return EXPORTS.stream()
                .flatMap(export -> export.getResourceSpansList().stream())
                .flatMap(resource -> resource.getScopeSpansList().stream())
                .flatMap(scope -> scope.getSpansList().stream())
                .filter(span -> HexFormat.of()
                        .formatHex(span.getTraceId().toByteArray())
                        .equals(traceId(run)))
                .toList();
    }

    /** As the manual has it. */
    private static String traceId(String run) {
        return "7e4ea75e11fe00" + run.replace("-", "").substring(14);
    }

    @Test
    void noLabelHoldsWhatAPathNames() {
        for (String method : List.of("GET", "PATCH", "OPTIONS")) {
            team.send(method, "live/private-token/tools", "");
            team.send(method, "suites/private-name", "");
        }

        assertThat(metrics()).contains("uri=\"/api/v1/live\"").doesNotContain("private-");
    }

    private String metrics() {
        return team.send("GET", "/q/metrics", "").text();
    }

    private static List<String> postmaster() throws IOException {
        return Files.readAllLines(postmasterFile());
    }

    private static Path postmasterFile() {
        return up.shell.home.folder().resolve("postgres/postmaster.pid");
    }

    /** Whether it gave a row. */
    private static boolean sql(String text, String... arguments) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:postgresql://127.0.0.1:" + postmaster().get(3) + "/postgres",
                        LocalPostgres.USER,
                        Files.readString(up.shell.home.folder().resolve("secrets/postgres.password"))
                                .strip());
                PreparedStatement statement = connection.prepareStatement(text)) {
            for (int index = 0; index < arguments.length; index++) {
                statement.setString(index + 1, arguments[index]);
            }
            return statement.execute() && statement.getResultSet().next();
        }
    }
}
