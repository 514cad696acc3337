package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.rehearse.core.json.Json;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A team's own service on loopback, such as a deployed agent, whose behaviour a test writes. */
final class Service implements AutoCloseable {
    record Request(String method, String target, com.sun.net.httpserver.Headers headers, JsonNode body) {
        String text(String field) {
            return body.path(field).asText();
        }

        /** Calls one of the run's mocked tools, at the address in the field "tools". */
        Rest.Answer tool(String name, String args) {
            return new Rest(text("tools"), "").send("POST", "/" + name, args);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    Service(Function<Request, Reply> behaviour) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            try (exchange) {
                Request request = new Request(
                        exchange.getRequestMethod(),
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders(),
                        Json.parseOrText(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                requests.add(request);
                Reply reply = behaviour.apply(request);
                reply.headers().forEach(exchange.getResponseHeaders()::add);
                byte[] body = reply.body().getBytes(UTF_8);
                exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
    }

    static Reply json(Map<String, ?> body) {
        return Reply.raw(200, Json.text(body));
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/base";
    }

    /** Stores it as a connection of the project. */
    Service connect(Rest team, String name, String kind) {
        team.post("connections", Json.text(Map.of("name", name, "kind", kind, "secret", "bot-secret", "url", url())));
        return this;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
