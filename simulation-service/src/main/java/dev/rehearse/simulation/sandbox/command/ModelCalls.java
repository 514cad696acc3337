package dev.rehearse.simulation.sandbox.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ChatReply;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.ClientReply;
import dev.rehearse.models.ClientRequest;
import dev.rehearse.models.ModelApi;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.models.TimeBudget;
import dev.rehearse.simulation.agent.Models;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a command's model calls, and holds them to the breaker. Requests and replies come on other threads, and each
 * waits for the run's thread: so no request goes out, and no reply reaches the command, once the run is over.
 */
final class ModelCalls implements ModelAddress.Answers, AutoCloseable {
    /** Something for the run's thread to do. */
    private interface Step {
        void take() throws Ended, InterruptedException;
    }

    private record Pending(
            ClientRequest request, Traffic.Asked asked, TimeBudget budget, CompletableFuture<ClientReply> reply) {}

    private final @Nullable ModelRef model;
    private final Models models;
    private final Scene scene;
    private final Traffic traffic;
    private final WorkingTime time;
    private final BlockingQueue<Step> steps = new LinkedBlockingQueue<>();
    private final ExecutorService calling = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Pending> underWay = new ArrayList<>();

    /** How often each request was dealt with since the last new one. */
    private final Map<String, Integer> repeats = new HashMap<>();

    private int requests;
    private @Nullable Refusal standingRefusal;

    private record Refusal(Traffic.Asked asked, String cause) {}

    /** @param model the one that takes all traffic, if there is one */
    ModelCalls(@Nullable ModelRef model, Models models, Scene scene, Traffic traffic, WorkingTime time) {
        this.model = model;
        this.models = models;
        this.scene = scene;
        this.traffic = traffic;
        this.time = time;
    }

    @Override
    public ClientReply to(ClientRequest request) throws InterruptedException {
        CompletableFuture<ClientReply> reply = new CompletableFuture<>();
        steps.add(() -> admit(request, reply));
        try {
            return reply.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("A reply is never completed with a failure", e);
        }
    }

    /** Deals with the next request or reply, if one comes within this time. */
    void attend(Duration wait) throws Ended, InterruptedException {
        Step step = steps.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        if (step != null) {
            step.take();
        }
    }

    boolean any() {
        return requests > 0;
    }

    /** Throws if it may be the provider's doing that the command has ended. */
    void checkProvider(boolean commandSucceeded) throws Ended {
        if (standingRefusal != null && (!commandSucceeded || traffic.isWork(standingRefusal.asked()))) {
            throw Ended.inError(Fault.AGENT, standingRefusal.cause());
        }
        if (underWay.isEmpty()) {
            return;
        }
        if (!commandSucceeded
                || underWay.stream()
                        .anyMatch(call -> traffic.isWork(call.asked())
                                && !repeats.containsKey(call.asked().print()))) {
            throw Ended.inError(
                    Fault.AGENT,
                    "the command ended while it waited for its model. A reply reaches it only once that is whole, so it may need a longer timeout");
        }
        scene.notes.add("the command did not wait for a reply, whose tokens are not counted");
    }

    /** Hangs up on the calls that are under way. */
    @Override
    public void close() {
        calling.shutdownNow();
    }

    private void admit(ClientRequest request, CompletableFuture<ClientReply> reply) throws Ended {
        Traffic.Asked asked = traffic.request(request);
        scene.calls.addAll(traffic.takeSettled());
        scene.checkCalls();
        if (++requests > scene.suite.limits().calls()) {
            throw reachedCalls("model request");
        }
        if (asked.isNew()) {
            repeats.clear();
        }
        time.callBegan();
        Pending call = new Pending(request, asked, new TimeBudget(scene.time.remaining()), reply);
        underWay.add(call);
        calling.execute(() -> steps.add(send(call)));
    }

    /** On a thread of its own. Returns what follows for the run. */
    private Step send(Pending call) {
        try {
            ChatReply reply =
                    models.open(modelFor(call.request())).complete(ChatRequest.of(call.request()), call.budget());
            return () -> answered(call, reply);
        } catch (ModelFailure failure) {
            return () -> failed(call, failure);
        } catch (TimeoutException e) {
            return () -> {
                throw scene.outOfTime();
            };
        } catch (InterruptedException | RuntimeException e) {
            // A batch's cap stops a call by an interrupt, which is meant for the run.
            return () -> {
                throw e;
            };
        }
    }

    private ModelRef modelFor(ClientRequest request) {
        return model != null
                ? model
                : new ModelRef(
                        request.api() == ModelApi.MESSAGES ? "anthropic" : "openai",
                        request.body().path("model").asText());
    }

    private void answered(Pending call, ChatReply reply) throws Ended, InterruptedException {
        boolean repeatedTooOften = end(call);
        ClientReply forClient = requireNonNull(reply.forClient());
        if (standingRefusal != null && (traffic.isWork(call.asked()) || !traffic.isWork(standingRefusal.asked()))) {
            standingRefusal = null;
        }
        scene.spend(reply.usage());
        scene.notes.addAll(reply.adaptations());
        if (reply.cutOff()) {
            scene.notes.add("a reply of the agent was cut off by its model's output limit");
        }
        traffic.reply(call.asked(), call.request().api().whole(forClient));
        scene.checkSpending();
        if (traffic.callsMade() >= scene.suite.limits().calls()) {
            throw reachedCalls("call");
        }
        if (repeatedTooOften) {
            throw Ended.byBreaker(
                    "it sent its model the same request " + mostRepeats() + " times, with nothing new between");
        }
        call.reply().complete(forClient);
    }

    private void failed(Pending call, ModelFailure failure) throws Ended {
        boolean repeatedTooOften = end(call);
        ClientReply refusal = failure.refusal();
        if (refusal == null || repeatedTooOften) {
            throw Ended.inError(Fault.AGENT, failure.reason());
        }
        if (standingRefusal == null || traffic.isWork(call.asked())) {
            standingRefusal = new Refusal(call.asked(), failure.reason());
        }
        scene.notes.add("the command was told that a request of its was refused: " + failure.reason());
        call.reply().complete(refusal);
    }

    /** Returns whether its request has now come often enough to be a loop. A command that asks again because it waits is in none. */
    private boolean end(Pending call) {
        underWay.remove(call);
        time.callEnded(call.budget().spent());
        String print = call.asked().print();
        boolean askedAgain =
                underWay.stream().anyMatch(other -> other.asked().print().equals(print));
        return repeats.merge(print, askedAgain ? 0 : 1, Integer::sum) >= mostRepeats();
    }

    private int mostRepeats() {
        return requireNonNullElse(scene.suite.limits().repeats(), Limits.DEFAULT_REPEATS);
    }

    private Ended reachedCalls(String noun) {
        return Ended.byBreaker(
                "it reached its limit of " + Words.count(scene.suite.limits().calls(), noun));
    }
}
