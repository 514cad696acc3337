package dev.rehearse.platform.telemetry;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ChatReply;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.models.TimeBudget;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Times each call, with its retries and its wait for the connection, and gives it a span. Nothing that is said is kept. */
public record ObservedModel(ModelRef name, ChatModel model) implements ChatModel {
    private enum End {
        ANSWERED,
        FAILED,
        TIMEOUT,
        CANCELLED
    }

    private static final Map<End, Timer> TIMERS =
            Stream.of(End.values()).collect(Collectors.toUnmodifiableMap(end -> end, ObservedModel::timer));

    @Override
    public ChatReply complete(ChatRequest request, TimeBudget budget)
            throws ModelFailure, TimeoutException, InterruptedException {
        Optional<Span> span = RunStep.current().flatMap(step -> step.startCall("model call"));
        long start = System.nanoTime();
        End end = End.FAILED;
        try {
            ChatReply reply = model.complete(request, budget);
            end = End.ANSWERED;
            span.ifPresent(call -> call.setAttribute(
                            "gen_ai.usage.input_tokens", reply.usage().inputTokens())
                    .setAttribute("gen_ai.usage.output_tokens", reply.usage().outputTokens()));
            return reply;
        } catch (TimeoutException e) {
            end = End.TIMEOUT;
            throw e;
        } catch (InterruptedException e) {
            end = End.CANCELLED;
            throw e;
        } finally {
            requireNonNull(TIMERS.get(end)).record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            if (span.isPresent()) {
                finish(span.get(), end);
            }
        }
    }

    private void finish(Span call, End end) {
        if (end != End.ANSWERED) {
            RunStep.markFailed(call, Words.name(end));
        }
        call.setAttribute("gen_ai.request.model", name.model())
                .setAttribute("rehearse.connection", name.connection())
                .end();
    }

    private static Timer timer(End end) {
        return Timer.builder("rehearse.model.calls")
                .tag("outcome", Words.name(end))
                .serviceLevelObjectives(Stream.of(100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000)
                        .map(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(Metrics.globalRegistry);
    }
}
