package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.ApiCall;
import dev.rehearse.core.suite.MockApi;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.sandbox.door.Host;
import dev.rehearse.simulation.sandbox.door.Request;
import dev.rehearse.simulation.sandbox.door.Response;
import dev.rehearse.simulation.world.World;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A sandbox's mock API and queues over one run's state. Any thread may call it. */
public final class MockBackend implements Host, AutoCloseable {

    private final Breakage breakage = new Breakage();
    private final CallLog log;
    private final Broker broker;
    private final QueueConsumers consumers;
    private final Routes routes;
    private final RestApi rest;
    private final Map<String, Section> sections = new HashMap<>();
    /** Shared by the requests under way, which closing waits for. */
    private final ReadWriteLock serving = new ReentrantReadWriteLock();

    private volatile boolean closed;

    /** Answers the paths that begin with one word. */
    private interface Section {
        Reply serve(ApiRequest request) throws InterruptedException;
    }

    /** @param recorded false for a poll that found nothing, of which a waiting worker makes any number */
    private record Served(Reply reply, JsonNode query, boolean recorded) {}

    public MockBackend(MockApi api, World world, ApiCall.Phase phase) {
        Database database = new Database(world);
        log = new CallLog(phase, breakage);
        broker = new Broker(api.queues());
        Handlers handlers = new Handlers(world, database, broker, breakage);
        routes = new Routes(api.routes(), handlers);
        consumers = new QueueConsumers(broker, handlers, world, breakage);
        rest = new RestApi(database);
        sections.put("api", rest::serve);
        if (api.graphql() != null) {
            sections.put(
                    "graphql",
                    new GraphQlApi(
                            api.graphql().schema(),
                            new GraphQlWiring(api.graphql().resolvers(), handlers, database, breakage))::serve);
        }
        if (!api.queues().isEmpty()) {
            sections.put("queues", new QueueApi(broker)::serve);
            consumers.start();
        }
    }

    /** False for what is left to a site on the same port, such as GET /login beside a route POST /login. */
    public boolean handles(Request request) {
        if (ApiRequest.parts(request.path(), "/").stream().limit(1).anyMatch(sections::containsKey)) {
            return true;
        }
        try {
            List<String> methods = routes.methodsAt(ApiRequest.segmentsOf(request));
            return ApiRequest.methodOf(request).equals("GET") ? methods.contains("GET") : !methods.isEmpty();
        } catch (Refusal undecodable) {
            return false;
        }
    }

    @Override
    public Response serve(Request request) throws InterruptedException {
        if (request.method().equals("OPTIONS")) {
            return new Response(204, Cors.preflight(request), new byte[0]);
        }
        serving.readLock().lockInterruptibly();
        try {
            if (closed || log.full()) {
                return response(
                        request,
                        new Refusal(
                                        503,
                                        closed
                                                ? "The run has ended."
                                                : "The mock API has had more requests than it can record.")
                                .reply());
            }
            Served served = answer(request);
            Response response = response(request, served.reply());
            if (served.recorded()) {
                log.add(request, served.query(), served.reply(), response.body().length);
            }
            return request.method().equals("HEAD")
                    ? new Response(response.status(), response.headers(), new byte[0])
                    : response;
        } finally {
            serving.readLock().unlock();
        }
    }

    /** In the order in which they were answered. Preflights, and polls that found no message, are not among them. */
    public List<ApiCall> calls() {
        return log.calls();
    }

    /** Applies every pending consumer now, in the order that waiting would give. Call it before closing. */
    public void settle() {
        consumers.settle();
    }

    /** Why this run says nothing about the agent: a mock could not be evaluated, or the calls are not all recorded. */
    public Optional<String> broken() {
        return breakage.first();
    }

    /** Ends long polls and drops pending messages. Afterwards it changes neither the state nor its calls. */
    @Override
    public void close() {
        closed = true;
        broker.close();
        serving.writeLock().lock();
        try {
            consumers.settle();
        } finally {
            serving.writeLock().unlock();
        }
    }

    private Served answer(Request sent) throws InterruptedException {
        JsonNode query = Json.object();
        String subject = null;
        try {
            ApiRequest request = ApiRequest.of(sent);
            query = request.queryAsJson();
            Optional<MockApi.Route> route = routes.find(request);
            if (route.isPresent()) {
                subject = route.get().handler().mock().name();
                return new Served(routes.serve(route.get(), request).about(subject), query, true);
            }
            List<String> path = request.segments();
            subject = path.size() > 1 && path.getFirst().equals("queues") ? path.get(1) : null;
            Reply reply = undeclared(request);
            return subject == null
                    ? new Served(reply, query, true)
                    : new Served(reply.about(subject), query, !QueueApi.foundNothing(reply));
        } catch (Refusal refusal) {
            return new Served(refusal.reply().about(subject), query, true);
        } catch (RuntimeException e) {
            return new Served(
                    breakage.refusal("the mock API failed on " + sent.method() + " " + Words.shorten(sent.path(), 80)
                                    + ": " + e)
                            .reply(),
                    query,
                    true);
        }
    }

    private Reply undeclared(ApiRequest request) throws InterruptedException {
        List<String> path = request.segments();
        Section section = path.isEmpty() ? null : sections.get(path.getFirst());
        List<String> declared = routes.methodsAt(path);
        if (!declared.isEmpty() && (section == null || (path.getFirst().equals("api") && !rest.covers(path)))) {
            throw Refusal.wrongMethod(request, declared);
        }
        if (section == null) {
            throw new Refusal(404, "The mock API has nothing at this path.");
        }
        return section.serve(request);
    }

    private static Response response(Request request, Reply reply) {
        Map<String, String> headers = new LinkedHashMap<>(Cors.open(request));
        headers.putAll(reply.headers());
        headers.put("Cache-Control", "no-store");
        if (reply.body().isMissingNode()) {
            return new Response(reply.status(), headers, new byte[0]);
        }
        headers.put("Content-Type", "application/json");
        return new Response(reply.status(), headers, Json.bytes(reply.body()));
    }
}
