package dev.rehearse.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A team's own service: a deployed agent, or a server of test doubles. A request may have had an effect whatever came
 * back, so only one that was rate-limited is sent again.
 */
public final class Endpoint {
    /** Longer than it takes to give up on connecting. */
    private static final Duration TRIAL_WAIT = Duration.ofSeconds(6);

    /** @param headers by lower-case name */
    public record Response(int status, Map<String, List<String>> headers, byte[] body) {
        public boolean isStream() {
            return header("content-type").toLowerCase(Locale.ROOT).startsWith("text/event-stream");
        }

        public String header(String name) {
            return String.join(", ", headers.getOrDefault(name, List.of()));
        }

        public String text() {
            return new String(body, UTF_8);
        }
    }

    private final Transport transport;
    private final Backoff backoff;
    private final Connection connection;
    private final Throttle throttle;
    private final Standing standing;

    Endpoint(Transport transport, Backoff backoff, Connection connection, Throttle throttle, Standing standing) {
        this.transport = transport;
        this.backoff = backoff;
        this.connection = connection;
        this.throttle = throttle;
        this.standing = standing;
    }

    /** @throws ModelFailure unless the status is 2xx */
    public Response post(String path, Map<String, String> headers, JsonNode body, TimeBudget budget)
            throws ModelFailure, TimeoutException, InterruptedException {
        // A batch's first call goes alone, so that a service which is not there is called once.
        boolean trial = standing.trialTaken.compareAndSet(false, true);
        if (!trial) {
            boolean unused = standing.trialOver.await(TRIAL_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            standing.trialOver.countDown();
        }
        try {
            for (int attempt = 1; ; attempt++) {
                Transport.Answer answer = send(path, headers, Json.bytes(body), budget, trial);
                if (answer.status() != 429 || attempt == ProviderModel.MAX_ATTEMPTS) {
                    return accepted(path, answer, trial);
                }
                Duration asked =
                        requireNonNullElse(Refusals.delay(answer, answer.json()), backoff.after(attempt, true, true));
                if (asked.compareTo(ProviderModel.LONGEST_WAIT) > 0) {
                    return accepted(path, answer, trial);
                }
                Thread.sleep(asked);
            }
        } finally {
            standing.trialOver.countDown();
        }
    }

    /** Ends a session. Whether that worked changes nothing for the run. */
    public void delete(Map<String, String> headers) throws InterruptedException {
        try {
            transport.delete(URI.create(connection.url()), signed(headers), Duration.ofSeconds(5));
        } catch (IOException | ModelFailure | TimeoutException e) {
            // The server will expire it.
        }
    }

    /** Names this service, and leaves its secret out. */
    public ModelFailure failure(String cause) {
        return new ModelFailure(connection + ": " + Words.shorten(connection.redact(cause), 2000));
    }

    private Transport.Answer send(
            String path, Map<String, String> headers, byte[] body, TimeBudget budget, boolean trial)
            throws ModelFailure, TimeoutException, InterruptedException {
        String lockedOut = standing.lockedOut;
        if (lockedOut != null) {
            throw failure(lockedOut);
        }
        if (!budget.remaining().isPositive()) {
            throw new TimeoutException();
        }

        Throttle.Pass pass = throttle.enter(() -> 0);
        boolean rateLimited = false;
        long start = System.nanoTime();
        try {
            Transport.Answer answer = transport.post(
                    URI.create(URI.create(address(path)).toASCIIString()), signed(headers), body, budget.remaining());
            rateLimited = answer.status() == 429;
            return answer;
        } catch (IOException e) {
            boolean absent = Transport.neverArrived(e);
            throw lockOut(
                    absent && trial,
                    (absent ? "it cannot be reached: " : "it gave no whole answer: ") + e.getMessage());
        } finally {
            budget.charge(Duration.ofNanos(System.nanoTime() - start));
            pass.giveBack(0, rateLimited);
        }
    }

    private Response accepted(String path, Transport.Answer answer, boolean trial) throws ModelFailure {
        if (answer.status() / 100 == 3) {
            throw lockOut(
                    trial,
                    "HTTP " + answer.status() + ", and redirects are not followed. It points to "
                            + answer.header("location"));
        }
        if (answer.status() / 100 != 2) {
            throw lockOut(
                    trial && (answer.status() == 401 || answer.status() == 405),
                    "HTTP " + answer.status() + " for POST " + address(path).replaceFirst("\\?.*", "") + ": "
                            + answer.excerpt());
        }
        Map<String, List<String>> headers = new HashMap<>();
        answer.headers()
                .names()
                .forEach(name -> headers.put(
                        name.toLowerCase(Locale.ROOT), answer.headers().getAll(name)));
        return new Response(answer.status(), headers, answer.body());
    }

    private String address(String path) {
        return path.startsWith("/") ? connection.url().replaceFirst("/+$", "") + path : connection.url() + path;
    }

    private ModelFailure lockOut(boolean wholeBatch, String cause) {
        if (wholeBatch) {
            standing.lockedOut = "the batch's first call failed, so no other was made: " + cause;
        }
        return failure(cause);
    }

    private Map<String, String> signed(Map<String, String> headers) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.put("Accept", "application/json, text/event-stream");
        all.putAll(headers);
        all.putAll(connection.headers());
        return all;
    }
}
