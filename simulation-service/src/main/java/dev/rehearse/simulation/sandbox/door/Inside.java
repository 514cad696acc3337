package dev.rehearse.simulation.sandbox.door;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A program of its own that listens on a sandbox's network, and passes each request to the worker over its standard
 * output. So the worker opens no port and no file for a run.
 */
public final class Inside {
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final int REQUESTS_AT_ONCE = 32;

    private final DataOutputStream toWorker =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    private final Map<String, CompletableFuture<List<byte[]>>> waiting = new ConcurrentHashMap<>();
    private final AtomicLong requests = new AtomicLong();

    private Inside() {}

    public static void main(String[] arguments) throws IOException {
        new Inside().listen(Integer.parseInt(arguments[0]));
    }

    private void listen(int port) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 256);
        server.setExecutor(Executors.newFixedThreadPool(REQUESTS_AT_ONCE));
        server.createContext("/", this::pass);
        server.start();
        DataInputStream fromWorker = new DataInputStream(System.in);
        while (true) {
            List<byte[]> answer = Frames.read(fromWorker);
            requireNonNull(waiting.remove(Frames.text(answer, 0))).complete(answer);
        }
    }

    private void pass(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
            if (body.length > MAX_BODY_BYTES) {
                exchange.sendResponseHeaders(413, -1);
                return;
            }
            String id = Long.toString(requests.incrementAndGet());
            List<byte[]> request = new ArrayList<>(List.of(
                    Frames.bytes(id),
                    Frames.bytes(exchange.getRequestMethod()),
                    Frames.bytes(exchange.getRequestURI()),
                    body));
            for (Map.Entry<String, List<String>> header :
                    exchange.getRequestHeaders().entrySet()) {
                request.add(Frames.bytes(header.getKey().toLowerCase(Locale.ROOT)));
                request.add(Frames.bytes(String.join(", ", header.getValue())));
            }
            CompletableFuture<List<byte[]>> answered = new CompletableFuture<>();
            waiting.put(id, answered);
            Frames.write(toWorker, request);
            reply(exchange, answered.join());
        }
    }

    private static void reply(HttpExchange exchange, List<byte[]> answer) throws IOException {
        for (int index = 3; index < answer.size(); index += 2) {
            exchange.getResponseHeaders().add(Frames.text(answer, index), Frames.text(answer, index + 1));
        }
        byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : answer.get(2);
        exchange.sendResponseHeaders(Integer.parseInt(Frames.text(answer, 1)), body.length == 0 ? -1 : body.length);
        if (body.length > 0) {
            exchange.getResponseBody().write(body);
        }
    }
}
