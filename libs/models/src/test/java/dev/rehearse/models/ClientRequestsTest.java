package dev.rehearse.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.formats.ApiMessages;
import dev.rehearse.core.formats.CallPairing;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ClientRequestsTest extends AgainstMockProvider {
    private static final Map<ModelApi, String> OPENINGS = Map.of(
            ModelApi.CHAT,
            "{'model': 'theirs', 'novel': 1, 'messages': [{'role': 'developer', 'content': 'Be brief.'}, {'role': 'user', 'content': 'Fix it.'}],"
                    + " 'tools': [{'type': 'function', 'function': {'name': 'get', 'parameters': {'type': 'object'}}}]}",
            ModelApi.RESPONSES,
            "{'model': 'theirs', 'novel': 1, 'instructions': 'Be brief.', 'input': [{'role': 'user', 'content': [{'type': 'input_text', 'text': 'Fix it.'}]}],"
                    + " 'tools': [{'type': 'function', 'name': 'get', 'parameters': {'type': 'object'}}]}",
            ModelApi.MESSAGES,
            "{'model': 'theirs', 'novel': 1, 'system': [{'type': 'text', 'text': 'Be brief.'}], 'max_tokens': 99,"
                    + " 'messages': [{'role': 'user', 'content': [{'type': 'text', 'text': 'Fix it.', 'cache_control': {}}]}],"
                    + " 'tools': [{'name': 'get', 'input_schema': {'type': 'object'}}]}");

    private final ReplyMemory memory = new ReplyMemory();

    private static ObjectNode opening(ModelApi api) {
        return (ObjectNode) json(OPENINGS.get(api));
    }

    private ChatReply call(Wire wire, ModelApi api, ObjectNode body) throws Exception {
        Map<String, String> headers =
                Map.of("anthropic-beta", "new-thing", "authorization", "Bearer dummy", "x-api-key", "dummy");
        return model(wire).complete(ChatRequest.of(new ClientRequest(api, body, headers, memory)), minute());
    }

    private static String text(ClientReply reply) {
        return new String(reply.body(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource({"CHAT, CHAT", "AZURE, CHAT", "RESPONSES, RESPONSES", "ANTHROPIC, MESSAGES"})
    void aConnectionThatSpeaksTheClientsApiChangesOnlyTheModelAndTheKey(Wire wire, ModelApi api) throws Exception {
        Reply spaced = Reply.raw(200, wire.reply().body() + " \n");
        mock.model("m", Reply.error(503, "Busy."), spaced);

        ChatReply reply = call(wire, api, opening(api));

        assertThat(sent().getLast().body()).isEqualTo(opening(api).put("model", "m"));
        assertThat(sent().getLast().headers()).containsEntry("anthropic-beta", "new-thing");
        assertThat(sent().getLast().headers().get(wire.keyHeader)).endsWith(SECRET);
        assertThat(sent().getLast().headers().toString()).doesNotContain("dummy");
        assertThat(text(reply.forClient())).isEqualTo(spaced.body());
        assertThat(reply.usage().tokens()).isEqualTo(150);
        assertThat(reply.adaptations()).isEmpty();
    }

    @Test
    void aChatStreamIsMeteredAndItsClientGetsOnlyTheChunksThatItAskedFor() throws Exception {
        String said =
                ": ping\n\ndata: {\"choices\": [{\"delta\": {\"content\": \"é\"}, \"finish_reason\": \"stop\"}]}\n\n";
        String usage = "data: {\"choices\": [], \"usage\": {\"prompt_tokens\": 7}}\n\n";
        String end = "data: [DONE]\n\n";
        mock.model("m", Reply.raw(200, said + usage + end).withHeader("Content-Type", "text/event-stream"));
        ObjectNode body = opening(ModelApi.CHAT).put("stream", true);

        ChatReply reply = call(Wire.CHAT, ModelApi.CHAT, body);

        assertThat(sent().getFirst().body().at("/stream_options/include_usage").asBoolean())
                .isTrue();
        assertThat(reply.usage().inputTokens()).isEqualTo(7);
        assertThat(reply.forClient().contentType()).isEqualTo("text/event-stream");
        assertThat(text(reply.forClient())).isEqualTo(said + end);

        body.putObject("stream_options").put("include_usage", true);
        assertThat(text(call(Wire.CHAT, ModelApi.CHAT, body).forClient())).isEqualTo(said + usage + end);
    }

    static Stream<Arguments> translations() {
        return Stream.of(
                        Arguments.of(Wire.ANTHROPIC, ModelApi.CHAT),
                        Arguments.of(Wire.RESPONSES, ModelApi.CHAT),
                        Arguments.of(Wire.OLLAMA, ModelApi.CHAT),
                        Arguments.of(Wire.ANTHROPIC, ModelApi.RESPONSES),
                        Arguments.of(Wire.CHAT, ModelApi.MESSAGES),
                        Arguments.of(Wire.RESPONSES, ModelApi.MESSAGES))
                .flatMap(pair ->
                        Stream.of(true, false).map(stream -> Arguments.of(pair.get()[0], pair.get()[1], stream)));
    }

    @ParameterizedTest
    @MethodSource("translations")
    void anotherApiIsTranslatedBothWaysAndKeepsItsOpaqueFields(Wire wire, ModelApi api, boolean stream)
            throws Exception {
        mock.model("m", wire.reply());
        ObjectNode body = opening(api).put("stream", stream);

        ChatReply reply = call(wire, api, body);

        assertThat(sent().getFirst().body().toString())
                .contains("Be brief.", "Fix it.", "\"get\"")
                .doesNotContain("novel", "cache_control", "developer");
        assertThat(reply.adaptations()).anyMatch(note -> note.contains("translated"));
        assertThat(reply.forClient().contentType()).isEqualTo(stream ? "text/event-stream" : "application/json");
        JsonNode whole = api.whole(reply.forClient());
        List<JsonNode> said = ApiMessages.ofResponse(whole);
        assertThat(Messages.text(said.getFirst())).isEqualTo("Looking.");
        assertThat(CallPairing.calls(said)).extracting(Call::summary).containsExactly("get({\"id\":1})", "refund()");

        String id = said.getFirst().at("/tool_calls/0/id").asText();
        switch (api) {
            case CHAT -> body.withArrayProperty("messages").add(said.getFirst()).add(Messages.toolResult(id, "Found."));
            case RESPONSES ->
                body.withArrayProperty("input")
                        .addAll((ArrayNode) whole.path("output"))
                        .add(json("{'type': 'function_call_output', 'call_id': '" + id + "', 'output': 'Found.'}"));
            case MESSAGES ->
                body.withArrayProperty("messages")
                        .add(((ObjectNode) whole).put("role", "assistant"))
                        .add(json("{'role': 'user', 'content': [{'type': 'tool_result', 'tool_use_id': '" + id
                                + "', 'content': 'Found.', 'is_error': true}]}"));
        }
        call(wire, api, body);
        assertThat(sent().getLast().body().toString())
                .contains("SEALED", "Found.")
                .doesNotContain("is_error");
    }

    @Test
    void responsesAreTranslatedOnceAServerTurnsOutNotToHaveThem() throws Exception {
        mock.model(
                "m",
                request -> request.path().endsWith("/responses")
                        ? Reply.raw(404, "Not Found")
                        : Reply.calls("patch", "{\"input\": \"+a\"}"));
        ObjectNode body = opening(ModelApi.RESPONSES);
        body.withArrayProperty("tools")
                .add(json("{'type': 'custom', 'name': 'patch'}"))
                .add(json("{'type': 'web_search'}"));

        ChatReply reply = call(Wire.CHAT, ModelApi.RESPONSES, body);
        call(Wire.CHAT, ModelApi.RESPONSES, body);

        assertThat(sent())
                .extracting(MockProvider.Received::path)
                .containsExactly("/v1/responses", "/v1/chat/completions", "/v1/chat/completions");
        assertThat(sent().getLast().toolNames()).containsExactly("get", "patch");
        assertThat(reply.adaptations())
                .contains("the server has no Responses API", "the translation left out the tool web_search");
        JsonNode call = ModelApi.RESPONSES.whole(reply.forClient()).at("/output/0");
        assertThat(List.of(call.path("type").asText(), call.path("input").asText()))
                .containsExactly("custom_tool_call", "+a");
    }

    @ParameterizedTest
    @CsvSource({"CHAT", "MESSAGES"})
    void aRefusalOfTheRequestIsTheClientsToDealWith(ModelApi api) {
        mock.model("m", Reply.error(413, "prompt is too long for " + SECRET));

        assertThatThrownBy(() -> call(Wire.CHAT, api, opening(api)))
                .isInstanceOfSatisfying(ModelFailure.class, failure -> {
                    assertThat(failure.refusal().status()).isEqualTo(413);
                    assertThat(text(failure.refusal())).contains("prompt is too long for [secret]");
                });
    }

    @Test
    void aClientsOwnParametersAreNotAdapted() {
        mock.model("m", Reply.error(400, "temperature is not supported"));

        assertThatThrownBy(() ->
                        call(Wire.CHAT, ModelApi.CHAT, opening(ModelApi.CHAT).put("temperature", 0)))
                .hasMessageContaining("temperature is not supported");
        assertThat(sent()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"401", "402", "307", "500"})
    void aProviderThatFailsIsNotTheClientsToDealWith(int status) {
        mock.model("m", Reply.error(status, "No."));

        assertThatThrownBy(() -> call(Wire.CHAT, ModelApi.CHAT, opening(ModelApi.CHAT)))
                .isInstanceOfSatisfying(
                        ModelFailure.class,
                        failure -> assertThat(failure.refusal()).isNull());
    }

    @Test
    void aConversationThatOnlyOpenAiHoldsCannotBeTranslated() {
        assertThatThrownBy(() -> call(
                        Wire.ANTHROPIC,
                        ModelApi.RESPONSES,
                        opening(ModelApi.RESPONSES).put("previous_response_id", "r")))
                .hasMessageContaining("cannot be translated");
        assertThat(sent()).isEmpty();
    }
}
