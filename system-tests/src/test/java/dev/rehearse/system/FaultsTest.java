package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test strikes a batch of {@link Drill#RUNS} runs with one fault. See docs/faults.md. */
@Order(Cluster.LAST)
class FaultsTest {
    private final Cluster cluster = Cluster.shared();
    private final Drill drill = new Drill(cluster);

    FaultsTest() throws IOException {}

    @BeforeEach
    void announce(TestInfo test) {
        System.out.print(test.getDisplayName() + ": ");
    }

    @AfterEach
    void close() {
        drill.close();
    }

    @Test
    void nothingGoesWrong() throws Exception {
        drill.start(0);
        drill.finish();
    }

    @Test
    void theSchedulerIsKilled() throws Exception {
        Cluster.Node judge = cluster.node("judge");
        int logged = judge.log().length();
        drill.start(0);
        // Before the judge has looked up its connection, which it would remember for longer than a restart takes.
        cluster.node("scheduler").kill();
        drill.flow();
        Drill.until("the judge misses it", () -> judge.log().substring(logged).contains("The scheduler"));
        cluster.launch("scheduler").ready();
        drill.finish();
    }

    @ParameterizedTest(name = "the {0} worker is killed")
    @ValueSource(strings = {"simulation", "judge"})
    void aWorkerIsKilled(String service) throws Exception {
        drill.start(0);
        drill.midway(() -> {
            cluster.node(service).kill();
            drill.excuseHeldJobs(service);
        });
        drill.flow();
        cluster.launch(service);
        drill.finish();
    }

    @Test
    void resultsIsKilled() throws Exception {
        drill.start(0);
        drill.midway(cluster.node("results")::kill);
        drill.flow();
        cluster.launch("results").ready();
        drill.finish();
    }

    @Test
    void twoResultsReplicasAskForRetriesAndOneIsKilled() throws Exception {
        cluster.launch("results").ready();
        Drill.until("both have partitions", () -> cluster.kafka.readers("rehearse-results") == 2);
        drill.start(2);
        drill.advance();
        drill.advance();
        drill.midway(cluster.node("results")::kill);
        drill.finish();
    }

    @Test
    void kafkaIsKilled() throws Exception {
        drill.start(0);
        drill.midway(cluster.kafka::kill);
        try {
            drill.flow();
            Drill.until(
                    "messages wait",
                    () -> !cluster.postgres
                            .column("select id from platform.outbox limit 1")
                            .isEmpty());
        } finally {
            cluster.kafka.start();
        }
        drill.finish();
    }

    @Test
    void postgresCrashesAndStaysAwayForLongerThanALease() throws Exception {
        drill.start(0);
        drill.midway(cluster.postgres::crash);
        drill.flow();
        Thread.sleep(Cluster.LEASE);
        cluster.postgres.recover();
        // The plays that wait at the model must outlast the time in which a lapsed lease is forgiven.
        await().during(Cluster.LEASE).atMost(Cluster.LEASE.multipliedBy(10)).until(() -> noAttemptIsLost());
        drill.finish();
    }

    @Test
    void aWorkerFreezesWithinACommitAndThawsAfterItsLease() throws Exception {
        Cluster.Node frozen = cluster.node("simulation");
        drill.start(0);
        drill.advance();
        Witness.Held play = drill.hold("agent").getFirst();
        int run = play.caseIndex().join();
        try (Connection obstacle = cluster.postgres.connect()) {
            obstacle.setAutoCommit(false);
            obstacle.createStatement()
                    .execute("select from platform.jobs where queue = 'simulation' and run_index = " + run
                            + " for update");
            play.release();
            Drill.until(
                    "its commit waits",
                    () -> !cluster.postgres
                            .column(
                                    "select pid from pg_stat_activity where wait_event_type = 'Lock' and query like '%delete from platform.jobs%'")
                            .isEmpty());
            frozen.signal("STOP");
        }
        Cluster.Node other;
        try {
            drill.excuseHeldJobs("simulation");
            other = cluster.launch("simulation");
            // Less than the minute after which PostgreSQL ends any idle transaction.
            await("its locks go with its lease")
                    .atMost(Cluster.LEASE.multipliedBy(10))
                    .until(() -> !noAttemptIsLost());
            // The frozen worker's calls that wait at the model use up most of one step.
            drill.flow();
            drill.flow();
            Drill.until(
                    "another plays its run", () -> drill.witness.plays.get(run).size() == 2);
            drill.advance();
        } finally {
            frozen.signal("CONT");
        }
        drill.finish();

        assertThat(drill.witness.verdicts.get(run))
                .as("the frozen worker's play is dropped")
                .containsExactly(List.copyOf(drill.witness.plays.get(run)).getLast());
        other.stop();
    }

    @Test
    void workersAreAddedAndOthersDrain() throws Exception {
        List<Cluster.Node> old = List.of(cluster.node("simulation"), cluster.node("judge"));
        drill.start(0);
        drill.advance();
        List<Witness.Held> calls = drill.hold("agent", "judge", "agent");
        List.of(cluster.launch("simulation"), cluster.launch("judge")).forEach(Cluster.Node::ready);
        drill.advance();

        // Of the three calls that the old workers wait for, two end within the drain.
        for (Cluster.Node node : old) {
            node.signal("TERM");
        }
        Witness.Held overdue = calls.getLast();
        int run = overdue.caseIndex().join();
        drill.excuse("simulation", run);
        Witness.Held again = drill.witness.holdNext("agent", index -> index == run);
        drill.flowFreely();
        Thread.sleep(500);
        assertThat(old).allMatch(Cluster.Node::isAlive);
        calls.subList(0, 2).forEach(Witness.Held::release);
        Drill.until("they have gone", () -> old.stream().noneMatch(Cluster.Node::isAlive));
        overdue.release();

        assertThat(drill.jobs("attempts", "simulation", "run_index = " + run))
                .as("the attempts lost by the run that was handed back")
                .containsExactly("0");
        again.release();
        drill.finish();
    }

    @Test
    void everyTopicGetsPoison() throws Exception {
        Cluster.Node gpuQueue = cluster.launch("gpu-queue");
        Set<String> topics = cluster.kafka.topics();
        List<ProducerRecord<String, byte[]>> poison = new ArrayList<>();
        for (String topic : topics) {
            for (int partition = 0; partition < Cluster.PARTITIONS; partition++) {
                poison.add(new ProducerRecord<>(topic, partition, null, null));
                for (String body : List.of(
                        "\0 not JSON",
                        "[".repeat(100_000),
                        "{\"type\": \"runs_due.v1\"}",
                        "{\"type\": \"run_played.v1\"}",
                        "{\"type\": \"run_judged.v1\"}",
                        "{\"type\": \"unheard_of.v1\"}")) {
                    poison.add(new ProducerRecord<>(topic, partition, "poison", body.getBytes(UTF_8)));
                }
            }
        }
        drill.start(0);
        drill.midway(() -> cluster.kafka.send(poison));
        drill.finish();

        Drill.until(
                "each topic's is set aside",
                () -> cluster.postgres
                        .column("select topic from platform.dead_letters where position('unheard_of' in message) > 0")
                        .containsAll(topics));
        gpuQueue.stop();
    }

    @Test
    void theProviderFailsAFifthOfItsCalls() throws Exception {
        drill.witness.failAFifthOfCalls();
        drill.start(0);
        drill.finish();

        double failures = drill.witness.failures.get();
        assertThat(failures / (failures + 2 * Drill.RUNS)).isBetween(0.15, 0.25);
    }

    private boolean noAttemptIsLost() throws SQLException {
        return drill.jobs("run_index", "simulation", "attempts > 0").isEmpty();
    }
}
