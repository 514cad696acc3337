package dev.rehearse.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** An OpenAI-compatible provider on loopback, whose models answer as a test scripts them. */
public final class MockProvider implements AutoCloseable {

    /** A request as it arrived. */
    public record Received(String path, Map<String, String> headers, JsonNode body) {
        public List<JsonNode> messages() {
            return body.path("messages").valueStream().toList();
        }

        public JsonNode last() {
            return messages().getLast();
        }

        /** The texts of a request for embeddings. */
        public List<String> inputs() {
            return body.path("input").valueStream().map(JsonNode::asText).toList();
        }

        public List<String> toolNames() {
            return body.path("tools").valueStream().map(Messages::toolName).toList();
        }
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Map<String, Function<Received, Reply>> models = new ConcurrentHashMap<>();
    private final Queue<Received> received = new ConcurrentLinkedQueue<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    public MockProvider() {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", "10000");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    public MockProvider model(String name, Function<Received, Reply> script) {
        models.put(name, script);
        return this;
    }

    /** Gives these replies in turn, and then the last one for ever. */
    public MockProvider model(String name, Reply... replies) {
        AtomicInteger next = new AtomicInteger();
        return model(name, request -> replies[Math.min(next.getAndIncrement(), replies.length - 1)]);
    }

    public List<Received> requests(String model) {
        return received.stream()
                .filter(request -> request.body().path("model").asText().equals(model))
                .toList();
    }

    public int peakConcurrency() {
        return peak.get();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Map<String, String> headers = new HashMap<>();
            exchange.getRequestHeaders()
                    .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.getFirst()));
            Received request = new Received(
                    exchange.getRequestURI().toString(),
                    headers,
                    Json.read(exchange.getRequestBody().readAllBytes(), JsonNode.class));
            received.add(request);
            Reply reply = answer(request);
            reply.headers().forEach(exchange.getResponseHeaders()::add);
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Reply answer(Received request) throws InterruptedException {
        peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
        try {
            Reply reply = models.getOrDefault(
                            request.body().path("model").asText(), unknown -> Reply.error(404, "No such model."))
                    .apply(request);
            Thread.sleep(reply.delay());
            return reply;
        } finally {
            inFlight.decrementAndGet();
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
