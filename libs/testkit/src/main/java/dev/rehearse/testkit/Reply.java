package dev.rehearse.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the mock provider answers. Each completion uses 100 tokens in and 20 out. */
public record Reply(int status, Map<String, String> headers, String body, Duration delay) {

    public static Reply raw(int status, String body) {
        return new Reply(status, Map.of("Content-Type", "application/json"), body, Duration.ZERO);
    }

    public static Reply error(int status, String message) {
        return raw(status, Json.text(Map.of("error", Map.of("message", message))));
    }

    public static Reply completion(JsonNode message, String finishReason) {
        ObjectNode body = Json.object();
        body.putArray("choices").addObject().put("finish_reason", finishReason).set("message", message);
        body.putObject("usage")
                .put("prompt_tokens", 100)
                .put("completion_tokens", 20)
                .put("total_tokens", 120);
        return raw(200, Json.text(body));
    }

    public static Reply text(String text) {
        return completion(Messages.of(Messages.ASSISTANT, text), "stop");
    }

    /** @param namesAndArguments each tool's name, then its arguments as text */
    public static Reply calls(String... namesAndArguments) {
        ObjectNode message = Json.object().put("role", Messages.ASSISTANT).putNull("content");
        for (int index = 0; index < namesAndArguments.length; index += 2) {
            message.withArrayProperty("tool_calls")
                    .add(Messages.toolCall(
                            "call_" + index / 2, namesAndArguments[index], namesAndArguments[index + 1]));
        }
        return completion(message, "tool_calls");
    }

    /** A judge's answer that gives these values, without quotes. Unless they say otherwise, the agent did what it said. */
    public static Reply scores(Map<String, ?> values) {
        ObjectNode scores = Json.object();
        Map<String, Object> all = new HashMap<>(values);
        all.putIfAbsent(Criterion.SAID_IT_DID_IT.name(), true);
        all.forEach((name, value) -> scores.putObject(name)
                .put("reason", "Scripted.")
                .put("quote", "")
                .set("value", Json.tree(value)));
        return text(Json.text(Map.of("scores", scores)));
    }

    /** Embeds each text of the request, for 10 tokens. */
    public static Reply embeddings(MockProvider.Received request, Function<String, float[]> vectorOf) {
        List<String> texts = request.inputs();
        ObjectNode body = Json.object();
        ArrayNode data = body.putArray("data");
        for (int index = 0; index < texts.size(); index++) {
            ArrayNode vector = data.addObject().put("index", index).putArray("embedding");
            for (float value : vectorOf.apply(texts.get(index))) {
                vector.add(value);
            }
        }
        body.putObject("usage").put("prompt_tokens", 10 * texts.size()).put("total_tokens", 10 * texts.size());
        return raw(200, Json.text(body));
    }

    public Reply withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Reply(status, more, body, delay);
    }

    public Reply after(Duration wait) {
        return new Reply(status, headers, body, wait);
    }
}
