package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A batch that goes on in steps, so that it cannot end before a fault has struck, and the check of what it left. */
final class Drill implements AutoCloseable {
    static final int RUNS = Integer.getInteger("faults.runs", 200);
    private static final int STEP = RUNS / 8;
    private static final int CONCURRENCY = Math.clamp(RUNS / 100, 16, 100);
    private static final Duration PATIENCE = Duration.ofSeconds(120 + RUNS / 50);

    @FunctionalInterface
    interface Fault {
        void strike() throws Exception;
    }

    final Witness witness = new Witness();
    private final Cluster cluster;
    private final Rest scheduler;
    private String batch;
    private int retries;

    /** Each whole run that was ever read, by its id. */
    private final Map<String, JsonNode> seen = new HashMap<>();

    /** By queue, the case of each job that a worker held when it was lost. */
    private final Map<String, List<Integer>> mayRepeat =
            Map.of("simulation", new ArrayList<>(), "judge", new ArrayList<>());

    Drill(Cluster cluster) {
        this.cluster = cluster;
        this.scheduler = cluster.node("scheduler").rest().newProject(witness.provider, CONCURRENCY);
        scheduler.post(
                "connections",
                Json.text(Map.of("name", "judges", "url", witness.provider.url(), "concurrency", CONCURRENCY)));
    }

    /** Returns when the first plays are under way. */
    void start(int retries) {
        this.retries = retries;
        batch = scheduler.start(Witness.suite(RUNS, retries));
        until("a play begins", witness::hasPlayWaiting);
    }

    /** Lets another eighth of the batch be played, and does not wait for it. */
    void flow() {
        witness.letPlay(STEP);
    }

    void flowFreely() {
        witness.letPlay(RUNS * 10);
    }

    /** Plays another eighth, and remembers the results so far. */
    void advance() throws SQLException {
        int before = stored();
        flow();
        until("more results are stored", () -> stored() >= before + STEP / 2);
        readRuns();
    }

    /** Strikes with results stored, runs flowing, and a call of the agent and one of the judge certain to be under way. */
    void midway(Fault fault) throws Exception {
        advance();
        List<Witness.Held> calls = hold("agent", "judge");
        try {
            fault.strike();
        } finally {
            calls.forEach(Witness.Held::release);
        }
    }

    /** Lets runs flow until a call of each of these models is held. */
    List<Witness.Held> hold(String... models) throws Exception {
        List<Witness.Held> calls = Stream.of(models).map(witness::holdNext).toList();
        flow();
        for (Witness.Held call : calls) {
            call.caseIndex().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
        return calls;
    }

    /** For when the queue's only worker has just died or frozen. No job that is held has a stored outcome. */
    void excuseHeldJobs(String queue) throws SQLException {
        List<String> held = jobs("run_index", queue, "holder is not null");
        assertThat(held).as("jobs under way in " + queue).isNotEmpty();
        held.forEach(index -> excuse(queue, Integer.parseInt(index) % RUNS));
    }

    void excuse(String queue, int caseIndex) {
        mayRepeat.get(queue).add(caseIndex);
    }

    List<String> jobs(String column, String queue, String condition) throws SQLException {
        return cluster.postgres.column("select %s from platform.jobs where batch = '%s' and queue = '%s' and %s"
                .formatted(column, batch, queue, condition));
    }

    int stored() throws SQLException {
        return Integer.parseInt(cluster.postgres
                .column("select count(*) from results.results where batch = '" + batch + "'")
                .getFirst());
    }

    /** Plays the rest, and checks that it all came out as if nothing had happened. */
    void finish() throws Exception {
        flowFreely();
        until(
                "the batch is done",
                () -> results()
                        .get("reports/" + batch + "/progress?wait=5s")
                        .path("done")
                        .asBoolean());
        Map<Integer, List<JsonNode>> byCase = readRuns().stream()
                .collect(Collectors.groupingBy(
                        run -> Integer.parseInt(run.path("case").asText().substring(1))));
        assertThat(byCase.size()).as("cases with a result").isEqualTo(RUNS);
        byCase.forEach(this::assertUndisturbed);
        JsonNode progress = results().get("reports/" + batch + "/progress");
        assertThat(Stream.of("passed", "failed", "errors")
                        .map(count -> progress.path(count).asInt()))
                .containsExactly(RUNS - RUNS / 10, RUNS / 10, 0);

        until(
                "no message is on its way",
                () -> cluster.postgres
                                .column(
                                        "select 1 from platform.outbox union all select 1 from platform.jobs where batch = '"
                                                + batch + "'")
                                .isEmpty()
                        && cluster.kafka.isAllReadBy("rehearse-results"));
        assertThat(readRuns().size()).as("attempts stored").isEqualTo(RUNS + retries * (RUNS / 10));
        System.out.printf(
                "%d results; %d plays and %d verdicts repeated; %d calls failed%n",
                RUNS, repeats(witness.plays), repeats(witness.verdicts), witness.failures.get());
    }

    private void assertUndisturbed(int index, List<JsonNode> attempts) {
        boolean fails = Witness.fails(index);
        assertThat(attempts).as("attempts at case %d", index).hasSize(fails ? 1 + retries : 1);
        for (JsonNode run : attempts) {
            assertThat(run.path("outcome").asText()).as("%s", run).isEqualTo(fails ? "fail" : "pass");
            assertThat(run.path("messages").toString())
                    .as("the stored play is the one that was judged")
                    .contains(run.at("/scores/nonce").asText());
        }
        List<String> nonces =
                attempts.stream().map(run -> run.at("/scores/nonce").asText()).toList();
        assertThat(nonces).doesNotHaveDuplicates();
        Map.of("simulation", witness.plays, "judge", witness.verdicts)
                .forEach((queue, calls) -> assertThat(calls.get(index))
                        .as("calls by %s for case %d", queue, index)
                        .containsAll(nonces)
                        .hasSizeLessThanOrEqualTo(nonces.size() + Collections.frequency(mayRepeat.get(queue), index)));
        assertThat(witness.verdicts.get(index)).as("plays that were passed on").isSubsetOf(nonces);
    }

    /** Every attempt so far. None that was read before may have changed or gone. */
    List<JsonNode> readRuns() {
        Rest.Answer answer = results().send("GET", "reports/" + batch + "/runs?attempts=all", "");
        assertThat(answer.status()).isEqualTo(200);
        List<JsonNode> runs = answer.text().lines().map(Json::parseOrText).toList();
        Map<String, JsonNode> now = runs.stream()
                // A verdict may arrive before its transcript, and an attempt points to the next once that is asked for.
                .filter(run -> run.has("messages"))
                .collect(Collectors.toMap(
                        run -> run.path("id").asText(), run -> ((ObjectNode) run).without("next_attempt")));
        seen.forEach(
                (id, run) -> assertThat((Object) now.get(id)).as("a stored run").isEqualTo(run));
        seen.putAll(now);
        return runs;
    }

    static void until(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .until(condition);
    }

    private int repeats(Map<Integer, Queue<String>> calls) {
        return calls.values().stream().mapToInt(Queue::size).sum() - seen.size();
    }

    private Rest results() {
        return cluster.node("results").rest().as(scheduler.key());
    }

    @Override
    public void close() {
        witness.close();
    }
}
