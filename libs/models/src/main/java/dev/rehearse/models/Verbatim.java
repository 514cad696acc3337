package dev.rehearse.models;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Passes a client's request to a connection that speaks its API, and the provider's bytes back.
 *
 * @param spoken that API's dialect, which reads the usage and the errors
 */
record Verbatim(ClientRequest client, Dialect spoken) implements Dialect {
    private static final Pattern AFTER_EVENT = Pattern.compile("(?<=\n\n|\r\n\r\n)");

    /** Null if the request has to be translated. */
    static @Nullable Verbatim of(ClientRequest client, Dialect usual, Set<Quirk> quirks) {
        if (client.api() == usual.api()) {
            return new Verbatim(client, usual);
        }
        boolean mayHaveResponses = usual.api() == ModelApi.CHAT
                && usual.connection().choosesItsApi()
                && !quirks.contains(Quirk.NO_RESPONSES);
        return client.api() == ModelApi.RESPONSES && mayHaveResponses
                ? new Verbatim(client, new OpenAiResponses(usual.connection()))
                : null;
    }

    @Override
    public Connection connection() {
        return spoken.connection();
    }

    @Override
    public ModelApi api() {
        return client.api();
    }

    @Override
    public String url() {
        return spoken.url();
    }

    @Override
    public Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>(spoken.headers());
        headers.putAll(client.headers());
        return headers;
    }

    @Override
    public JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) {
        ObjectNode body = Json.object().setAll(client.body());
        body.put("model", model);
        if (addsUsageChunk()) {
            ObjectNode options = body.get("stream_options") instanceof ObjectNode own ? own.deepCopy() : Json.object();
            body.set("stream_options", options.put("include_usage", true));
        }
        return body;
    }

    @Override
    public Attempt read(Transport.Answer answer) {
        return spoken.read(answer);
    }

    @Override
    public Attempt readRefusal(Transport.Answer answer) {
        Attempt attempt = spoken.readRefusal(answer);
        JsonNode error = answer.json().path("error");
        boolean noSuchPath = (answer.status() == 404 || answer.status() == 405)
                && !error.hasNonNull("param")
                && !error.path("code").asText().equals("model_not_found");
        return noSuchPath && attempt instanceof Attempt.Refused refused
                ? new Attempt.Refused(refused.cause(), List.of(Quirk.NO_RESPONSES))
                : attempt;
    }

    ClientReply reply(Transport.Answer answer) {
        return passedOn(answer, addsUsageChunk() ? withoutUsageChunk(answer.body()) : answer.body());
    }

    ClientReply refusal(Transport.Answer answer) {
        // Latin-1 keeps each byte as it is.
        return passedOn(
                answer,
                connection().redact(new String(answer.body(), ISO_8859_1)).getBytes(ISO_8859_1));
    }

    private static ClientReply passedOn(Transport.Answer answer, byte[] body) {
        String type = answer.header("content-type");
        return new ClientReply(answer.status(), type.isEmpty() ? ClientReply.JSON : type, body);
    }

    private boolean addsUsageChunk() {
        return client.api() == ModelApi.CHAT && client.streams() && !client.expectsUsageChunk();
    }

    private static byte[] withoutUsageChunk(byte[] stream) {
        return AFTER_EVENT
                .splitAsStream(new String(stream, ISO_8859_1))
                .filter(event -> !event.contains("_tokens\"")
                        || EventStream.events(event.getBytes(ISO_8859_1)).stream()
                                .noneMatch(chunk -> chunk.hasNonNull("usage")
                                        && chunk.path("choices").isEmpty()))
                .collect(joining())
                .getBytes(ISO_8859_1);
    }
}
