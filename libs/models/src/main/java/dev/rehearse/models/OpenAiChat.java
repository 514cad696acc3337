package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Usage;
import java.util.List;
import java.util.Set;

/** OpenAI's Chat Completions, as Azure, OpenRouter, Gemini, llama.cpp and vLLM also speak it. */
record OpenAiChat(Connection connection) implements Dialect {

    @Override
    public ModelApi api() {
        return ModelApi.CHAT;
    }

    @Override
    public String url() {
        return connection.openAiBase() + "/chat/completions";
    }

    @Override
    public JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) {
        ObjectNode body = Json.object().put("model", model);
        body.putArray("messages").addAll(request.messages());
        RequestParts.addFunctions(body, request);
        RequestParts.schema(request, quirks)
                .ifPresent(schema -> body.putObject("response_format")
                        .put("type", "json_schema")
                        .set("json_schema", RequestParts.strictFormat(schema)));
        RequestParts.addTemperature(body, request, quirks);
        if (request.maxTokens() != null) {
            // Some servers read only max_tokens, and a model that wants the newer name says so.
            body.put(
                    quirks.contains(Quirk.MAX_COMPLETION_TOKENS) ? "max_completion_tokens" : "max_tokens",
                    request.maxTokens());
        }
        if (connection.stream()) {
            body.put("stream", true).putObject("stream_options").put("include_usage", true);
        }
        if (connection.name().equals("openrouter") || connection.url().startsWith("https://openrouter.ai/")) {
            // Left to itself, OpenRouter drops the middle of a long prompt and ignores what a provider lacks.
            body.putArray("plugins")
                    .addObject()
                    .put("id", "context-compression")
                    .put("enabled", false);
            if (body.has("response_format") || body.has("temperature")) {
                body.putObject("provider").put("require_parameters", true);
            }
        }
        return body;
    }

    @Override
    public Attempt read(Transport.Answer answer) {
        JsonNode body = answer.jsonOrStream(ChatStream::join);
        JsonNode choice = body.path("choices").path(0);
        if (failed(body)) {
            return Refusals.insideAnswer(answer, choice.hasNonNull("error") ? choice : body);
        }
        if (!(choice.path("message") instanceof ObjectNode message)) {
            return Replies.unreadable("a chat completion", answer);
        }
        if (connection.choosesItsApi()
                && body.path("system_fingerprint").asText().equals("fp_ollama")) {
            return new Attempt.Refused("Ollama may have dropped part of the prompt", List.of(Quirk.OLLAMA));
        }
        String finish = choice.path("finish_reason").asText();
        if (finish.startsWith("content_filter")) {
            return Replies.filtered();
        }
        return new Attempt.Answered(Replies.replayable(message), finish.equals("length"), usage(body.path("usage")));
    }

    /** OpenRouter reports a provider's failure inside a 200, and so does any stream. */
    static boolean failed(JsonNode completion) {
        JsonNode choice = completion.path("choices").path(0);
        return completion.hasNonNull("error")
                || choice.hasNonNull("error")
                || choice.path("finish_reason").asText().equals("error");
    }

    private static Usage usage(JsonNode usage) {
        long input = usage.path("prompt_tokens").asLong();
        long completion = usage.path("completion_tokens").asLong();
        // Gemini leaves thinking out of completion_tokens, but not out of the total.
        long output = Math.max(completion, usage.path("total_tokens").asLong() - input);
        return new Usage(
                input,
                output,
                usage.path("prompt_tokens_details").path("cached_tokens").asLong(),
                Math.max(
                        output - completion,
                        usage.path("completion_tokens_details")
                                .path("reasoning_tokens")
                                .asLong()),
                usage.path("cost").isNumber() ? usage.path("cost").asDouble() : null);
    }
}
