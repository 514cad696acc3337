package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Result;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What only shows when each service is a process of its own. Faults that strike a batch are in {@link FaultsTest}. */
@Order(Cluster.LAST)
class SeparateServicesTest {
    private final Cluster cluster = Cluster.shared();
    private final MockProvider provider = Shop.provider(Duration.ofMillis(50));
    private final Rest scheduler = rest("scheduler").newProject(provider, 16);
    private final Rest results = rest("results").as(scheduler.key());

    SeparateServicesTest() throws IOException {}

    @AfterEach
    void closeProvider() {
        provider.close();
    }

    @Test
    void theyPlayABatchAndEachServesOpenApiAndMetrics() throws Exception {
        Shop.assertRightOutcomes(results.finishedReport(scheduler.start(Shop.suite("mock", 50))), 50);
        Cluster.SERVICES.stream()
                .map(this::rest)
                .forEach(service -> assertThat(service.get("/q/openapi?format=json")
                                .at("/info/title")
                                .asText())
                        .isEqualTo("Rehearse"));
        Map.of(
                        "scheduler",
                        "rehearse_batches_started_total",
                        "simulation",
                        "rehearse_jobs_backlog",
                        "judge",
                        "rehearse_jobs_backlog",
                        "results",
                        "rehearse_results_total")
                .forEach((service, metric) -> assertThat(
                                rest(service).send("GET", "/q/metrics", "").text())
                        .contains(metric));
        assertThat(sql("select string_agg(sealed_secret, ' ') from scheduler.connections"))
                .isNotEmpty()
                .doesNotContain("sk-test-secret");
    }

    @Test
    void twoSchedulersFireEachSetOnceAfterDowntimeAndTakeUpEarlierSuites() throws Exception {
        int sets = 20;
        for (int set = 0; set < sets; set++) {
            scheduler.post("suites", Shop.suite("mock", 1).replace("shop", "hourly" + set) + "schedule: {every: 1h}");
        }
        // As an earlier release left it.
        sql("delete from scheduler.schedules where suite = 'hourly0' returning suite");
        sql("update scheduler.suite_versions set criteria_sets = null where name = 'hourly0' returning name");
        Cluster.Node second = cluster.launch("scheduler").ready();
        List<JsonNode> before = scheduler.get("suites").findValues("next_at");

        sql(
                "update scheduler.schedules set due = due - interval '50 hours' where suite like 'hourly%' returning suite");

        await().atMost(Duration.ofMinutes(1))
                .during(Duration.ofSeconds(2))
                .until(() ->
                        scheduler.get("batches").findValues("done").stream().allMatch(JsonNode::asBoolean)
                                && scheduler.get("suites").findValues("next_at").equals(before));
        second.stop();
        assertThat(scheduler.get("batches").findValuesAsText("suite"))
                .hasSize(sets)
                .doesNotHaveDuplicates();
    }

    @Test
    void aRunsToolsAnswerAtEveryWorker() throws Exception {
        Cluster.Node second = cluster.launch("simulation").ready();
        try (Service bot = new Service(request -> {
            String tool = URI.create(request.text("tools")).getPath() + "/refund";
            Stream.of(rest("simulation"), second.rest())
                    .forEach(worker -> worker.as("").post(tool, "{}"));
            return Service.json(Map.of("answer", "Done."));
        })) {
            bot.connect(scheduler, "bot", "http");
            JsonNode report = results.finishedReport(scheduler.start("name: bot\ntrials: 20\n" + Team.TILL + """
                    agent: {http: {connection: bot, body: {text: "{{message}}", tools: "{{tools_url}}"}, reply: body.answer, calls: tools}}
                    cases: [{says: [hi], rules: [{name: both, call: refund, exactly: 2, expect: state.refunds == 2}]}]
                    """));

            assertThat(report.at("/totals/passed").asInt()).isEqualTo(20);
        } finally {
            second.stop();
        }
    }

    @Test
    void aGpuSeesOneScreenshotAtATimeAlthoughItsReplicaIsKilled() throws Exception {
        Map<String, String> hasty = Map.of("REHEARSE_VISION_TIMEOUT", "8s", "REHEARSE_VISION_GRACE", "1s");
        Cluster.Node doomed = cluster.launch("gpu-queue", hasty);
        Cluster.Node survivor = cluster.launch("gpu-queue", hasty);
        Stream.of(doomed, survivor).forEach(Cluster.Node::ready);
        AtomicInteger calls = new AtomicInteger();
        provider.model("eyes", request -> {
            if (calls.incrementAndGet() != 12) {
                return Pictures.verdict(request).after(Duration.ofMillis(50));
            }
            // The model goes on with this call for longer than the dead replica's lease lasts.
            doomed.kill();
            return Pictures.verdict(request).after(Duration.ofSeconds(6));
        });
        // Taking the first job makes it the lane's holder.
        await().ignoreExceptions()
                .until(() -> doomed.rest()
                        .as(scheduler.key())
                        .post("screenshots", Pictures.request(Pictures.numbered(100), "id", "first"))
                        .has("outcome"));

        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<JsonNode>> answers = IntStream.range(0, 40)
                    .mapToObj(number -> {
                        String request = Pictures.request(Pictures.numbered(number), "id", "job " + number);
                        Function<Cluster.Node, JsonNode> ask =
                                replica -> replica.rest().as(scheduler.key()).post("screenshots", request);
                        return number >= 32
                                ? CompletableFuture.supplyAsync(
                                        () -> rest("judge")
                                                .as(scheduler.key())
                                                .post("evaluate", Pictures.evaluation(Pictures.numbered(number))),
                                        callers)
                                : CompletableFuture.supplyAsync(
                                                () -> ask.apply(number % 4 < 2 ? doomed : survivor), callers)
                                        .exceptionallyAsync(cutOff -> ask.apply(survivor), callers);
                    })
                    .toList();

            assertThat(answers.stream()
                            .map(answer -> answer.orTimeout(2, TimeUnit.MINUTES)
                                    .join()
                                    .path("outcome")
                                    .asText()))
                    .containsExactlyElementsOf(IntStream.range(0, 40)
                            .mapToObj(number -> number % 2 == 0 ? "pass" : "fail")
                            .toList());
            assertThat(provider.peakConcurrency()).isEqualTo(1);
            assertThat(calls)
                    .as(
                            "each once, and again the one that was cut off, and perhaps the one whose verdict was being stored")
                    .hasValueBetween(42, 43);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> results.get("results").at("/summary/runs").asInt() == 41);
        } finally {
            survivor.kill();
        }
    }

    @Test
    void aFullQueueRefusesAndAModelThatTimedOutIsLeftToFinish() throws Exception {
        Cluster.Node replica = cluster.launch(
                "gpu-queue",
                Map.of("REHEARSE_VISION_TIMEOUT", "2s", "REHEARSE_VISION_GRACE", "4s", "REHEARSE_VISION_QUEUE", "2"));
        try {
            replica.ready();
            Rest queue = replica.rest().as(scheduler.key());
            Reply tidy = Reply.scores(Map.of("tidy", true));
            provider.model("eyes", tidy.after(Duration.ofSeconds(4)), tidy);
            IntFunction<Rest.Answer> post = number ->
                    queue.send("POST", "screenshots", Pictures.request(Pictures.numbered(number), "wait", "0s"));
            List<Rest.Answer> tickets = Stream.of(1, 2).map(post::apply).toList();

            Rest.Answer refused = post.apply(3);
            assertThat(refused.status()).isEqualTo(429);
            assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isPositive();
            assertThat(tickets)
                    .allMatch(ticket -> queue.get(
                                    "screenshots/" + ticket.json().path("id").asText() + "?wait=1m")
                            .path("success")
                            .asBoolean());
            assertThat(provider.requests("eyes")).hasSize(3);
            assertThat(provider.peakConcurrency()).isEqualTo(1);
        } finally {
            replica.kill();
        }
    }

    @Test
    void aMessageThatComesAgainStartsNothing() throws Exception {
        String batch = scheduler.start(Shop.suite("mock", 10));
        JsonNode report = results.finishedReport(batch);
        String plan = sql("select info::json ->> 'plan' from scheduler.batches where id = '" + batch + "'");
        // On every partition, so that the next batch's messages come after it.
        for (int partition = 0; partition < Cluster.PARTITIONS; partition++) {
            send(partition, Outbox.Letter.of(new Message.RunsDue(span(batch, 0, 10), plan, plan, plan, 16, 16, false)));
            send(partition, Outbox.Letter.of(new Message.RunsLost(span(batch, 0, 10), "too late")));
        }
        results.finishedReport(scheduler.start(Shop.suite("mock", 10)));
        assertThat(Shop.plays(provider).values()).containsOnly(2L);
        assertThat(results.get("reports/" + batch)).isEqualTo(report);
    }

    @Test
    void aVerdictThatComesTwiceAndBeforeItsBatchIsRetriedOnce() throws Exception {
        provider.model("agent", Reply.text("Prose."), Reply.text("{}"));
        String model = scheduler.start(
                "{name: once, agent: {model: mock/agent}, retries: 2, rules: [{answer: {type: object}}], cases: [{name: c, says: [c]}]}");
        Result failed = Json.MAPPER.convertValue(results.finishedReport(model).at("/runs/0/attempts/0"), Result.class);
        String batch = UUID.randomUUID().toString();
        Span run = span(batch, 0, 1);
        Outbox.Letter verdict =
                Outbox.Letter.of(new Message.RunJudged(run, "once", BatchInfo.Kind.RUN, null, failed, List.of(), null));
        UnaryOperator<String> copy = column -> "select replace(" + column + ", '" + model + "', '" + batch
                + "') from results.batches where id = '" + model + "'";
        Outbox.Letter started = Outbox.Letter.of(new Message.BatchStarted(
                run.project(), Json.read(sql(copy.apply("info")), BatchInfo.class), (Message.RunsDue)
                        Json.read(sql(copy.apply("retry")), Message.class)));

        send(0, verdict);
        await().until(() -> sql("select failed from results.batches where id = '" + batch + "'")
                .equals("1"));
        for (int partition = 0; partition < Cluster.PARTITIONS; partition++) {
            send(partition, started);
            send(partition, verdict);
        }
        await().until(() -> results.send("GET", "reports/" + batch, "").status() == 200);

        assertThat(results.finishedReport(batch).path("totals"))
                .isEqualTo(results.get("reports/" + model).path("totals"));
        assertThat(results.get("reports/" + batch + "/progress").path("failed").asInt())
                .isZero();
        assertThat(provider.requests("agent")).hasSize(3);
    }

    @Test
    void deadLettersAndSpentAttemptsEndAsErrorsAndStopNothing() throws Exception {
        provider.model("agent", Reply.text("Late.").after(Duration.ofMinutes(5)));
        String batch = scheduler.start(Shop.suite("mock", 3));
        Outbox.Letter unjudgeable = Outbox.Letter.of(new Message.RunPlayed(
                span(batch, 0, 1),
                UUID.randomUUID(),
                "shop",
                BatchInfo.Kind.RUN,
                "no such checks",
                1,
                true,
                Instant.now(),
                new Transcript("none", null, null)));
        Outbox.Letter other = Outbox.Letter.of(new Message.RunsDue(span(batch, 1, 2), "", "", "", 1, 1, false));
        send(0, unjudgeable);
        send(0, new Outbox.Letter(other.project(), other.topic(), other.key(), "not JSON".getBytes(UTF_8)));
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        results.get("reports/" + batch).at("/totals/errors").asInt() == 2);
        scheduler.post("batches/" + batch + "/cancel", "");

        JsonNode runs = results.finishedReport(batch).path("runs");
        assertThat(runs.findValuesAsText("case")).containsExactly("c0", "c1", "c2");
        assertThat(runs.findValuesAsText("fault")).containsOnly("platform");
        assertThat(runs.at("/0/findings/0/message").asText()).contains("judge service", "3 times");
        assertThat(runs.at("/1/findings/0/message").asText()).contains("dead_letters");
    }

    private Rest rest(String service) {
        return cluster.node(service).rest();
    }

    private Span span(String batch, int from, int to) {
        return new Span(
                UUID.fromString(scheduler.get("projects").at("/items/0/id").asText()),
                UUID.fromString(batch),
                from,
                to);
    }

    private void send(int partition, Outbox.Letter letter) throws Exception {
        cluster.kafka.send(List.of(new ProducerRecord<>(letter.topic(), partition, letter.key(), letter.body())));
    }

    private String sql(String query) throws SQLException {
        return cluster.postgres.column(query).stream().findFirst().orElse("");
    }
}
