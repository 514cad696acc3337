package dev.rehearse.models;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** Sends one request for {@link Embeddings}: within its connection's limit, and with retries. */
record EmbeddingModel(
        Transport transport, Backoff backoff, Connection connection, String model, Semaphore slots, Standing standing)
        implements ChatModel {

    @Override
    public ChatReply complete(ChatRequest request, TimeBudget budget)
            throws ModelFailure, TimeoutException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            switch (send(request, budget)) {
                case Attempt.Answered answered -> {
                    standing.answered();
                    return new ChatReply(answered.message(), false, answered.usage(), List.of(), null);
                }
                case Attempt.LockedOut locked -> throw failure(locked.cause());
                case Attempt.Refused refused -> throw failure(refused.cause());
                case Attempt.TryAgain again -> {
                    Duration wait = requireNonNullElse(
                            again.delay(), backoff.after(attempt, again.rateLimited(), standing.everAnswered));
                    if (attempt == ProviderModel.MAX_ATTEMPTS || wait.compareTo(ProviderModel.LONGEST_WAIT) > 0) {
                        throw failure(again.cause() + " (after " + Words.count(attempt, "attempt") + ")");
                    }
                    Thread.sleep(wait);
                }
            }
        }
    }

    private Attempt send(ChatRequest request, TimeBudget budget) throws TimeoutException, InterruptedException {
        Embeddings api = new Embeddings(connection);
        slots.acquire();
        try {
            String lockedOut = standing.lockedOut;
            if (lockedOut != null) {
                return new Attempt.LockedOut(lockedOut);
            }
            Transport.Answer answer = transport.post(
                    URI.create(api.url()),
                    connection.headers(),
                    Json.bytes(api.body(model, request)),
                    budget.remaining());
            Attempt attempt = answer.status() == 200
                    ? api.read(answer)
                    : Refusals.classify(answer.status(), answer, answer.json());
            if (attempt instanceof Attempt.LockedOut locked) {
                standing.lockedOut = locked.cause();
            }
            return attempt;
        } catch (IOException e) {
            return new Attempt.TryAgain("it cannot be reached: " + e.getMessage(), false, null);
        } catch (ModelFailure notAllowed) {
            return new Attempt.Refused(notAllowed.reason(), List.of());
        } finally {
            slots.release();
        }
    }

    private ModelFailure failure(String cause) {
        return new ModelFailure(model + " on " + connection + ": " + Words.shorten(connection.redact(cause), 500));
    }
}
