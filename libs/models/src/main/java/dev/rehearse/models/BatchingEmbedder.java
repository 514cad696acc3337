package dev.rehearse.models;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Embeds any number of texts, a few requests at a time.
 *
 * @param name of the model, for failures
 * @param calls from {@link Providers#embeddings}, perhaps priced
 */
public record BatchingEmbedder(String name, ChatModel calls) implements Embedder {
    /** OpenAI takes 8,192 tokens a text and 300,000 a request, which 32 texts cannot exceed. Gemini takes 100 texts. */
    static final int BATCH_TEXTS = 32;

    /** Few enough that the agents' calls on the same connection do not queue behind a whole repository. */
    private static final int REQUESTS_AT_ONCE = 8;

    private static final Duration REQUEST_TIME = Duration.ofMinutes(5);

    @Override
    public void embed(List<String> texts, Receiver receiver) throws ModelFailure, InterruptedException {
        int senders = Math.min(REQUESTS_AT_ONCE, Math.ceilDiv(texts.size(), BATCH_TEXTS));
        AtomicInteger next = new AtomicInteger();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            CompletionService<Boolean> ended = new ExecutorCompletionService<>(threads);
            try {
                for (int sender = 0; sender < senders; sender++) {
                    var unused = ended.submit(() -> sendUntilNoneIsLeft(texts, next, receiver));
                }
                for (int sender = 0; sender < senders; sender++) {
                    ended.take().get();
                }
            } catch (ExecutionException e) {
                switch (requireNonNull(e.getCause())) {
                    case ModelFailure failure -> throw failure;
                    // That is how a spend cap stops a call.
                    case InterruptedException stopped -> throw stopped;
                    case RuntimeException unchecked -> throw unchecked;
                    default -> throw new IllegalStateException(e);
                }
            } finally {
                threads.shutdownNow();
            }
        }
    }

    private boolean sendUntilNoneIsLeft(List<String> texts, AtomicInteger next, Receiver receiver)
            throws ModelFailure, InterruptedException {
        for (int first = next.getAndAdd(BATCH_TEXTS); first < texts.size(); first = next.getAndAdd(BATCH_TEXTS)) {
            ChatReply reply = send(texts.subList(first, Math.min(first + BATCH_TEXTS, texts.size())));
            receiver.take(new Batch(
                    first,
                    reply.message().valueStream().map(BatchingEmbedder::floats).toList(),
                    reply.usage()));
        }
        return true;
    }

    private ChatReply send(List<String> texts) throws ModelFailure, InterruptedException {
        try {
            ChatReply reply = calls.complete(
                    ChatRequest.of(texts.stream().<JsonNode>map(TextNode::new).toList()), new TimeBudget(REQUEST_TIME));
            if (reply.message().size() != texts.size()) {
                throw new ModelFailure(
                        name + " gave " + Words.count(reply.message().size(), "embedding") + " for "
                                + Words.count(texts.size(), "text"));
            }
            return reply;
        } catch (TimeoutException e) {
            throw new ModelFailure(name + " gave no embeddings within " + REQUEST_TIME.toMinutes() + " minutes");
        }
    }

    private static float[] floats(JsonNode vector) {
        float[] values = new float[vector.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = vector.get(index).floatValue();
        }
        return values;
    }
}
