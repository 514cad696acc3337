package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.standalone.LocalPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Each service as a process of its own, against a Kafka and a PostgreSQL named in the usual Quarkus settings. Tests
 * share it, and find one process of each service. Its data and logs stay in a folder under {@code target}.
 */
final class Cluster {
    static final String KEY = "0123456789abcdef0123456789abcdef";
    static final List<String> SERVICES = List.of("scheduler", "simulation", "judge", "results");
    static final int PARTITIONS = 2;
    static final Duration LEASE = Duration.ofSeconds(4);

    /** The order of its test classes. It stays up once started, and would slow the others. */
    static final int LAST = Integer.MAX_VALUE;

    private static Cluster shared;

    /** One process of a service. */
    record Node(String service, Rest rest, Shell.Started started) {
        Node ready() {
            rest.awaitReady();
            return this;
        }

        boolean isAlive() {
            return started.process().isAlive();
        }

        void kill() {
            started.process().destroyForcibly().onExit().join();
        }

        void signal(String name) throws Exception {
            assertThat(new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    "kill -" + name + " " + started.process().pid())
                            .start()
                            .waitFor())
                    .isZero();
        }

        void stop() throws Exception {
            signal("TERM");
            started.finish();
        }

        String log() throws IOException {
            return Files.readString(started.out());
        }
    }

    final Broker kafka;
    final Postgres postgres;
    private final int schedulerPort = Shell.freePort();
    private final Shell shell;
    private final List<Node> nodes = new CopyOnWriteArrayList<>();

    private Cluster() throws IOException {
        Shell plain = new Shell(Files.createTempDirectory(
                Files.createDirectories(Shell.ROOT.resolve("system-tests/target")), "cluster"));
        postgres = new Postgres(plain);
        kafka = new Broker(plain);
        kafka.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        Map<String, String> settings = new HashMap<>(Map.of(
                "QUARKUS_HTTP_HOST",
                "127.0.0.1",
                "QUARKUS_DATASOURCE_JDBC_URL",
                postgres.url,
                "QUARKUS_DATASOURCE_USERNAME",
                LocalPostgres.USER,
                "QUARKUS_DATASOURCE_PASSWORD",
                KEY,
                "REHEARSE_SERVICE_KEY",
                KEY + "s",
                "REHEARSE_SCHEDULER_URL",
                "http://127.0.0.1:" + schedulerPort,
                "REHEARSE_ALLOWED_HOSTS",
                "127.0.0.1",
                "REHEARSE_LEASE",
                LEASE.toSeconds() + "s",
                "REHEARSE_DRAIN",
                "4s",
                "REHEARSE_PARTITIONS",
                Integer.toString(PARTITIONS)));
        kafka.clientSettings()
                .forEach((name, value) ->
                        settings.put("KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value.toString()));
        shell = with(plain, settings);
    }

    /** Starts what is missing and ends what is spare, so that one test's failure does not fail the next. */
    static synchronized Cluster shared() throws IOException {
        if (shared == null) {
            shared = new Cluster();
        }
        shared.keepOneOfEach();
        return shared;
    }

    /** The service's oldest process. */
    Node node(String service) {
        return living(service).getFirst();
    }

    /** Does not wait until it is ready. The first scheduler is at the address that the others know. */
    Node launch(String service) throws IOException {
        return launch(service, Map.of());
    }

    Node launch(String service, Map<String, String> settings) throws IOException {
        boolean scheduler = service.equals("scheduler");
        int port = scheduler && living(service).isEmpty() ? schedulerPort : Shell.freePort();
        Shell own =
                scheduler ? shell.with("REHEARSE_ADMIN_KEY", KEY).with("REHEARSE_ENCRYPTION_KEY", KEY + "e") : shell;
        Path jar = Shell.ROOT.resolve(service + "-service/target/quarkus-app/quarkus-run.jar");
        Node node = new Node(
                service,
                new Rest("http://127.0.0.1:" + port, KEY),
                with(own, settings)
                        .with("QUARKUS_HTTP_PORT", Integer.toString(port))
                        .java(List.of(
                                "-XX:+UseSerialGC",
                                // Like the lease, shorter than usual, so that a dead process is soon given up.
                                "-Dmp.messaging.connector.smallrye-kafka.session.timeout.ms=" + LEASE.toMillis(),
                                "-Dmp.messaging.connector.smallrye-kafka.heartbeat.interval.ms=500",
                                "-jar",
                                jar.toString())));
        nodes.add(node);
        return node;
    }

    private void keepOneOfEach() throws IOException {
        for (String service : SERVICES) {
            if (living(service).isEmpty()) {
                launch(service);
            }
        }
        List<Node> kept = SERVICES.stream().map(this::node).toList();
        nodes.stream().filter(node -> !kept.contains(node)).forEach(Node::kill);
        kept.forEach(Node::ready);
    }

    private List<Node> living(String service) {
        return nodes.stream()
                .filter(node -> node.service().equals(service) && node.isAlive())
                .toList();
    }

    private static Shell with(Shell shell, Map<String, String> settings) {
        Shell more = shell;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            more = more.with(setting.getKey(), setting.getValue());
        }
        return more;
    }

    private void stop() {
        nodes.forEach(Node::kill);
        kafka.kill();
        try {
            postgres.stop();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
