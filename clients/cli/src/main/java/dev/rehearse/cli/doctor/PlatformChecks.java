package dev.rehearse.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Whether a platform that is up can do its work. */
final class PlatformChecks {
    /** A path under each prefix of the API. */
    private static final List<Map.Entry<String, String>> ROUTES = List.of(
            Map.entry(
                    "scheduler",
                    "audit batches connections criteria keys me members operations/encryption prices projects suites threads"),
            Map.entry("simulation", "live/claims otlp/v1/traces"),
            Map.entry("judge", "evaluate"),
            Map.entry("gpu-queue", "screenshots"),
            Map.entry(
                    "results",
                    "alerts backtests calibration comparisons destinations drift imports labels reports results retention review runs/0 trends"));

    private static final List<String> NEEDED_QUEUES = List.of("simulation", "judge");
    private static final int MOST_UNSENT = 10_000;

    private final Api api;

    PlatformChecks(Api api) {
        this.api = api;
    }

    List<Diagnosis> all() {
        JsonNode me = api.get("me");
        List<Diagnosis> found = new ArrayList<>();
        found.add(Diagnosis.ok("key", "accepted by " + api.url()));
        ROUTES.forEach(route ->
                found.add(routes(route.getKey(), List.of(route.getValue().split(" ")))));
        if (!me.path("every_project").asBoolean()) {
            found.add(Diagnosis.warning(
                    "platform",
                    "its database, Kafka, workers and secrets were not checked",
                    "Put the platform's admin key in REHEARSE_KEY."));
            return found;
        }
        JsonNode health = api.post("operations/health", new byte[0]);
        found.add(Diagnosis.ok(
                "database",
                "PostgreSQL " + health.path("postgresql").asText() + ", "
                        + (health.path("database_bytes").asLong() >> 20) + " MB"));
        found.add(kafka(health.path("kafka")));
        found.addAll(queues(health.path("queues")));
        found.add(outbox(health.path("outbox").asInt()));
        found.add(deadLetters(health.path("dead_letters").asInt()));
        found.add(secrets(health.path("encryption")));
        return found;
    }

    private Diagnosis routes(String service, List<String> paths) {
        Map<String, String> failures = new LinkedHashMap<>();
        for (String path : paths) {
            misrouting(path).ifPresent(cause -> failures.put("/api/v1/" + path, cause));
        }
        return failures.isEmpty()
                ? Diagnosis.ok(service, "answers at " + String.join(", ", paths))
                : Diagnosis.problem(
                        service,
                        "does not answer at " + String.join(", ", failures.keySet()) + ": "
                                + failures.values().iterator().next(),
                        "Start the " + service + " service, and route these to it: see docs/api.md.");
    }

    /** Without a key no endpoint runs. The service that has the path asks for one, or refuses the method, and the others do not know it. */
    private Optional<String> misrouting(String path) {
        try {
            HttpURLConnection http = (HttpURLConnection)
                    URI.create(api.url() + "/api/v1/" + path).toURL().openConnection();
            http.setInstanceFollowRedirects(false);
            http.setConnectTimeout(5_000);
            http.setReadTimeout(5_000);
            http.setRequestProperty("Accept", "*/*");
            int status = http.getResponseCode();
            return status == 401 || status == 405 ? Optional.empty() : Optional.of("HTTP " + status);
        } catch (IOException e) {
            return Optional.of(e.toString());
        }
    }

    private static Diagnosis kafka(JsonNode trip) {
        return trip.has("millis")
                ? Diagnosis.ok("kafka", "a round trip took " + trip.path("millis") + " ms")
                : Diagnosis.problem(
                        "kafka",
                        trip.path("problem").asText(),
                        "Check the brokers, KAFKA_BOOTSTRAP_SERVERS and its login. Messages wait in the outbox until then.");
    }

    private static List<Diagnosis> queues(JsonNode queues) {
        Map<String, JsonNode> byName = new TreeMap<>();
        NEEDED_QUEUES.forEach(name -> byName.put(name, Json.object()));
        queues.forEach(queue -> byName.put(queue.path("queue").asText(), queue));
        List<Diagnosis> found = new ArrayList<>();
        byName.forEach((name, queue) -> {
            int workers = queue.path("workers").asInt();
            String text = name + ": " + Words.count(workers, "worker") + ", a backlog of "
                    + Words.count(queue.path("backlog").asInt(), "job");
            found.add(
                    workers > 0
                            ? Diagnosis.ok("workers", text)
                            : Diagnosis.problem(
                                    "workers",
                                    text,
                                    NEEDED_QUEUES.contains(name)
                                            ? "Start the " + name + " service, or read its log."
                                            : "Start a simulation worker with REHEARSE_SANDBOX_ENABLED=true."));
        });
        return found;
    }

    private static Diagnosis outbox(int unsent) {
        String found = Words.count(unsent, "message") + " waiting for Kafka";
        return unsent <= MOST_UNSENT
                ? Diagnosis.ok("outbox", found)
                : Diagnosis.warning(
                        "outbox", found, "If this does not fall, look for Kafka's errors in the services' logs.");
    }

    private static Diagnosis deadLetters(int count) {
        return count == 0
                ? Diagnosis.ok("dead letters", "none")
                : Diagnosis.problem(
                        "dead letters",
                        Words.count(count, "message") + " could not be used",
                        "See why with 'rehearse dead-letter list', and then replay or drop each.");
    }

    private static Diagnosis secrets(JsonNode encryption) {
        List<String> unreadable = encryption
                .path("replicas")
                .valueStream()
                .flatMap(replica -> replica.path("unreadable").valueStream())
                .map(JsonNode::asText)
                .distinct()
                .toList();
        if (!unreadable.isEmpty()) {
            return Diagnosis.problem(
                    "secrets",
                    unreadable.size() + " cannot be opened: " + Words.shorten(String.join(", ", unreadable), 500),
                    "Put the key that sealed them in REHEARSE_OLD_ENCRYPTION_KEYS, or add them again.");
        }
        return encryption.path("old_keys_needed").asBoolean()
                ? Diagnosis.warning(
                        "secrets",
                        "not all are known to be under the current key",
                        "Keep the old keys until 'rehearse encryption status' says that nothing needs them.")
                : Diagnosis.ok("secrets", "all open with the current key");
    }
}
