package dev.rehearse.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.text.Words;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/**
 * What one cheap, real call showed about a connection.
 *
 * @param message for someone who is not a programmer; it never holds the secret
 * @param models those that the provider lists, if it was asked
 */
public record ConnectionTrial(boolean ok, String message, List<String> models) {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int MOST_MODELS = 1000;

    /** A call that costs nothing: it lists a provider's models, greets an MCP server, or reads an agent's address. */
    public static ConnectionTrial reach(Providers providers, Connection connection) throws InterruptedException {
        Transport transport = providers.toServices;
        try {
            return switch (connection.kind()) {
                case OPENAI, AZURE -> listModels(transport, connection, connection.openAiBase() + "/models");
                case ANTHROPIC -> listModels(transport, connection, connection.root() + "/v1/models");
                case OLLAMA -> listModels(transport, connection, connection.root() + "/api/tags");
                case HTTP -> knock(transport, connection);
                case MCP -> greet(transport, connection);
            };
        } catch (ModelFailure notAllowed) {
            return failed(connection, notAllowed.reason() + ". Ask whoever runs this platform to allow it");
        } catch (TimeoutException e) {
            return late(connection);
        } catch (IOException e) {
            return failed(
                    connection,
                    switch (requireNonNullElse(e.getCause(), e)) {
                        case UnknownHostException unknown ->
                            "There is no host of that name. Check the address for a typing mistake";
                        case ConnectException refused ->
                            "Nothing answers at that address. Check it, and that the server is running";
                        case SSLException insecure ->
                            "No secure connection could be made (" + e.getMessage()
                                    + "). Check the certificate, or whether the address should start with http://";
                        default -> "The server gave no whole answer: " + e.getMessage();
                    });
        }
    }

    /** Asks a model for a few tokens, as a run would. Only this proves a key where anyone may list the models. */
    public static ConnectionTrial ask(Providers providers, Connection connection, String model)
            throws InterruptedException {
        ChatRequest request =
                new ChatRequest(List.of(Messages.of(Messages.USER, "Say OK.")), List.of(), null, null, 16);

        // The budget leaves out waits for a rate limit, which a person at a button would not sit through.
        FutureTask<ChatReply> call = new FutureTask<>(() ->
                providers.modelAlone(connection, model).complete(request, new TimeBudget(PATIENCE.multipliedBy(2))));
        Thread.startVirtualThread(call);
        try {
            call.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return new ConnectionTrial(true, connection.name() + "/" + model + " answered.", List.of());
        } catch (ExecutionException e) {
            return failed(
                    connection,
                    "The call failed: " + requireNonNull(e.getCause()).getMessage());
        } catch (TimeoutException e) {
            return late(connection);
        } finally {
            call.cancel(true);
        }
    }

    private static ConnectionTrial listModels(Transport transport, Connection connection, String url)
            throws IOException, ModelFailure, TimeoutException, InterruptedException {
        Transport.Answer answer = transport.get(URI.create(url), connection.headers(), PATIENCE);
        if (answer.status() == 404 || answer.status() == 405) {
            return failed(
                    connection,
                    "The server has no list of models at " + url
                            + ". Check the address, which often ends in /v1. If it is right, try a model by name");
        }
        if (answer.status() != 200) {
            return refused(connection, answer);
        }
        JsonNode body = answer.json();
        JsonNode listed = body.isArray() ? body : body.path(body.has("data") ? "data" : "models");
        if (!listed.isArray()) {
            return failed(
                    connection,
                    "Something answers at " + url
                            + ", but not with a list of models. Check the address and the provider");
        }
        List<String> models = listed.valueStream()
                .map(model -> model.path(model.has("id") ? "id" : "name").asText())
                .sorted()
                .limit(MOST_MODELS)
                .toList();
        return new ConnectionTrial(
                true, "The provider answered, and lists " + Words.count(listed.size(), "model") + ".", models);
    }

    /** An agent takes only its own requests, so most refusals of this one still show that it is there. */
    private static ConnectionTrial knock(Transport transport, Connection connection)
            throws IOException, ModelFailure, TimeoutException, InterruptedException {
        Transport.Answer answer = transport.get(URI.create(connection.url()), connection.headers(), PATIENCE);
        int status = answer.status();
        return status / 100 == 2 || Set.of(400, 404, 405, 415, 422, 501).contains(status)
                ? new ConnectionTrial(
                        true,
                        "The server is there (HTTP " + status
                                + "). No message was sent, so only a run can show that the agent takes the key.",
                        List.of())
                : refused(connection, answer);
    }

    private static ConnectionTrial greet(Transport transport, Connection connection)
            throws IOException, ModelFailure, TimeoutException, InterruptedException {
        Map<String, String> headers = connection.headers();
        headers.put("Accept", "application/json, text/event-stream");
        URI url = URI.create(connection.url());
        Transport.Answer answer = transport.post(url, headers, """
                {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18",
                 "capabilities": {}, "clientInfo": {"name": "rehearse", "version": "1"}}}""".getBytes(UTF_8), PATIENCE);
        if (answer.status() != 200) {
            return refused(connection, answer);
        }
        if (!answer.header("mcp-session-id").isEmpty()) {
            headers.put("Mcp-Session-Id", answer.header("mcp-session-id"));
            transport.delete(url, headers, PATIENCE);
        }
        return answer.jsonOrStream(List::getLast).path("result").has("protocolVersion")
                ? new ConnectionTrial(true, "The MCP server answered.", List.of())
                : failed(connection, "Something answers at that address, but not as an MCP server");
    }

    private static ConnectionTrial refused(Connection connection, Transport.Answer answer) {
        return failed(
                connection,
                switch (Refusals.classify(answer.status(), answer, answer.json())) {
                    case Attempt.LockedOut locked ->
                        "The server was reached, but " + locked.cause() + ". Check the key and its account";
                    case Attempt.TryAgain busy -> "The server is busy or broken just now (" + busy.cause() + ")";
                    case Attempt.Refused refusal -> "The server refused the call: " + refusal.cause();
                    default -> "The server answered HTTP " + answer.status();
                });
    }

    private static ConnectionTrial late(Connection connection) {
        return failed(
                connection,
                "No answer came within " + PATIENCE.toSeconds()
                        + " seconds. The server may be busy, or limiting this key");
    }

    private static ConnectionTrial failed(Connection connection, String cause) {
        return new ConnectionTrial(
                false, Words.shorten(connection.redact(cause), 600).replaceFirst("\\.?$", "."), List.of());
    }
}
