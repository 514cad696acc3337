package dev.rehearse.models;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls one model: within its connection's limit, with retries, and adapting to the parameters that it refuses.
 *
 * @param gate of a caller that decides itself when to send, and when to try again
 */
record ProviderModel(
        Transport transport,
        Backoff backoff,
        Connection connection,
        String model,
        Throttle throttle,
        Standing standing,
        Set<Quirk> quirks,
        @Nullable Gate gate)
        implements ChatModel {

    static final int MAX_ATTEMPTS = 8;
    private static final Set<Integer> GATEWAY_GAVE_UP = Set.of(408, 502, 504, 524);
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("(?i)out ?of ?memory|\\bOOM\\b|requires more system memory");
    private static final Pattern ENCODED_FILE = Pattern.compile("(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{4000,}+");
    static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    /** @param answer null where none came */
    private record Sent(Attempt attempt, Transport.@Nullable Answer answer) {}

    @Override
    public ChatReply complete(ChatRequest request, TimeBudget budget)
            throws ModelFailure, TimeoutException, InterruptedException {
        long began = System.nanoTime();
        for (int attempt = 1; ; attempt++) {
            Set<Quirk> applied = Set.copyOf(quirks);
            Exchange exchange = exchange(request, applied);
            Sent sent = send(exchange.dialect, exchange.request, applied, budget);
            switch (sent.attempt()) {
                case Attempt.Answered answered -> {
                    standing.answered();
                    List<String> notes = exchange.notes(applied);
                    return new ChatReply(
                            answered.message(),
                            answered.cutOff(),
                            answered.usage(),
                            exchange.dialect instanceof OllamaChat ? vouchedFor(notes) : notes,
                            exchange.reply(answered, requireNonNull(sent.answer()), model));
                }
                case Attempt.LockedOut(String cause) -> throw failure(cause);
                case Attempt.Refused refused
                when gate != null && OUT_OF_MEMORY.matcher(refused.cause()).find() ->
                    throw failure(refused.cause(), true);
                case Attempt.Refused refused ->
                    quirks.add(refused.suspects().stream()
                            .filter(quirk -> exchange.touchedBy(quirk) && !applied.contains(quirk))
                            .findFirst()
                            .orElseThrow(() ->
                                    failure(refused.cause()).passedOnAs(exchange.refusal(refused, sent.answer()))));
                case Attempt.TryAgain again when gate != null -> throw failure(again.cause(), true);
                case Attempt.TryAgain again -> Thread.sleep(pause(again, attempt, began));
            }
        }
    }

    private Exchange exchange(ChatRequest request, Set<Quirk> applied) throws ModelFailure {
        try {
            return new Exchange(connection, request, applied);
        } catch (ModelFailure e) {
            throw failure("the agent's request cannot be translated for it: " + e.reason());
        }
    }

    /** Ollama's answer counts only if that Ollama obeys the request to keep the prompt whole. */
    private List<String> vouchedFor(List<String> notes) throws ModelFailure, InterruptedException {
        OllamaVersion version = standing.ollama;
        if (version == null) {
            version = OllamaVersion.ask(transport, connection);
            standing.ollama = version;
        }
        if (version == null || !version.known()) {
            return Stream.concat(notes.stream(), Stream.of(OllamaVersion.UNKNOWN_NOTE))
                    .toList();
        }
        if (version.tooOld()) {
            String cause = "Ollama " + version.text() + " shortens long prompts in silence. Update it to "
                    + OllamaVersion.OLDEST + " or later";
            standing.lockedOut = cause;
            throw failure(cause);
        }
        return notes;
    }

    private Duration pause(Attempt.TryAgain again, int attempt, long began) throws ModelFailure {
        if (attempt >= MAX_ATTEMPTS || (standing.down && !again.rateLimited())) {
            // One request that always fails, while others are answered, says nothing about the provider.
            if (!again.rateLimited() && standing.answeredAt - began <= 0) {
                standing.down = true;
            }
            throw failure(again.cause() + (attempt >= MAX_ATTEMPTS ? " (after " + attempt + " attempts)" : ""));
        }
        Duration asked = again.delay();
        if (asked != null && asked.compareTo(LONGEST_WAIT) > 0) {
            throw failure(again.cause() + " (it asks for a wait of " + asked.toSeconds() + "s, and the limit is "
                    + LONGEST_WAIT.toSeconds() + "s)");
        }
        return asked != null ? asked : backoff.after(attempt, again.rateLimited(), standing.everAnswered);
    }

    private Sent send(Dialect dialect, ChatRequest request, Set<Quirk> applied, TimeBudget budget)
            throws TimeoutException, InterruptedException {
        if (!budget.remaining().isPositive()) {
            throw new TimeoutException();
        }
        Throttle.Pass pass = throttle.enter(() -> likelyTokens(dialect, request, applied));
        Attempt attempt = null;
        long start = System.nanoTime();
        try {
            String lockedOut = standing.lockedOut;
            if (lockedOut != null) {
                return new Sent(new Attempt.LockedOut(lockedOut), null);
            }
            byte[] body = Json.bytes(dialect.body(model, request, applied));
            URI url = URI.create(dialect.url());
            Transport.Answer answer = gate == null
                    ? transport.post(url, dialect.headers(), body, budget.remaining())
                    : through(gate, url, body);
            attempt = answer.status() == 200 ? dialect.read(answer) : dialect.readRefusal(answer);
            if (attempt instanceof Attempt.Answered) {
                budget.charge(Duration.ofNanos(System.nanoTime() - start));
            } else if (attempt instanceof Attempt.LockedOut(String cause)) {
                // Before the slot is given up, so that the next in line is not sent.
                standing.lockedOut = cause;
            }
            return new Sent(attempt, answer);
        } catch (TimeoutException e) {
            budget.charge(budget.remaining());
            throw e;
        } catch (IOException e) {
            return new Sent(new Attempt.TryAgain("it cannot be reached: " + e.getMessage(), false, null), null);
        } catch (ModelFailure unsendable) {
            return new Sent(new Attempt.Refused(unsendable.reason(), List.of()), null);
        } finally {
            pass.giveBack(
                    attempt instanceof Attempt.Answered answered
                            ? answered.usage().tokens()
                            : 0,
                    attempt instanceof Attempt.TryAgain again && again.rateLimited());
        }
    }

    /** A guess, which the reported usage then corrects. It counts a picture as a page of text, and not by its bytes. */
    private long likelyTokens(Dialect dialect, ChatRequest request, Set<Quirk> applied) {
        try {
            return ENCODED_FILE
                            .matcher(Json.text(dialect.body(model, request, applied)))
                            .replaceAll("x".repeat(4000))
                            .length()
                    / 4;
        } catch (ModelFailure unsendable) {
            return 0;
        }
    }

    private Transport.Answer through(Gate gate, URI url, byte[] body)
            throws IOException, ModelFailure, TimeoutException, InterruptedException {
        Duration time = gate.enter();
        Gate.Aftermath aftermath = Gate.Aftermath.MAYBE_BUSY;
        try {
            if (!time.isPositive()) {
                throw new TimeoutException();
            }
            Transport.Answer answer = transport.post(url, connection.headers(), body, time);
            if (!GATEWAY_GAVE_UP.contains(answer.status())) {
                aftermath = answer.status() >= 429 ? Gate.Aftermath.STRUGGLING : Gate.Aftermath.FREE;
            }
            return answer;
        } catch (IOException | ModelFailure e) {
            if (!(e instanceof IOException broken) || Transport.neverArrived(broken)) {
                aftermath = Gate.Aftermath.STRUGGLING;
            }
            throw e;
        } finally {
            gate.leave(aftermath);
        }
    }

    private ModelFailure failure(String cause) {
        return failure(cause, false);
    }

    private ModelFailure failure(String cause, boolean mayPass) {
        return new ModelFailure(
                model + " on " + connection + ": " + Words.shorten(connection.redact(cause), 500), mayPass);
    }
}
