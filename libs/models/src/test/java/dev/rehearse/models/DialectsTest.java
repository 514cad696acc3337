package dev.rehearse.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold on every wire format, and what each must be sent. */
class DialectsTest extends AgainstMockProvider {
    private static final JsonNode SCHEMA =
            json("{'type': 'object', 'properties': {'minimum': {'type': 'number', 'minimum': 0, 'maximum': 9}}}");
    private static final ChatRequest TUNED = new ChatRequest(
            List.of(Messages.of("system", "Be kind."), Messages.of("user", "Hello")),
            List.of(new ChatRequest.ToolOffer("get", "Looks.", json("{'type': 'object'}"))),
            SCHEMA,
            0.5,
            100);

    private JsonNode bodyFor(Wire wire, ChatRequest request) throws Exception {
        mock.model("m", wire.reply());
        model(wire).complete(request, minute());
        return sent().getLast().body();
    }

    private JsonNode secondTurn(Wire wire) throws Exception {
        mock.model("m", wire.reply());
        // A run's messages pass through JSON on their way to storage.
        JsonNode said = Json.parse(Json.text(ask(wire).message())).orElseThrow();
        List<JsonNode> messages = new ArrayList<>(List.of(HELLO.messages().getFirst(), said));
        Messages.toolCalls(said)
                .forEach(
                        call -> messages.add(Messages.toolResult(call.path("id").asText(), "ok")));
        return bodyFor(wire, ChatRequest.of(messages));
    }

    @ParameterizedTest
    @EnumSource
    void theKeyGoesToTheProvidersPathInItsHeader(Wire wire) throws Exception {
        bodyFor(wire, HELLO);
        assertThat(sent().getFirst().path()).isEqualTo(wire.path);
        assertThat(sent().getFirst().headers().get(wire.keyHeader)).endsWith(SECRET);
    }

    @ParameterizedTest
    @EnumSource
    void allCallsArriveInOrder(Wire wire) throws Exception {
        mock.model("m", wire.reply());
        ChatReply reply = ask(wire);
        assertThat(reply.text()).isEqualTo("Looking.");
        assertThat(Messages.toolCalls(reply.message()))
                .extracting(call ->
                        Messages.toolName(call) + call.at("/function/arguments").textValue())
                .containsExactly("get{\"id\":1}", "refund{}");
        assertThat(Messages.toolCalls(reply.message()).findValuesAsText("id"))
                .doesNotHaveDuplicates()
                .hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void opaqueItemsGoBackUnchanged(Wire wire) throws Exception {
        assertThat(secondTurn(wire).at(wire.opaqueInRequest)).isEqualTo(wire.opaque());
        assertThat(wire.opaque().toString()).contains("SEALED");
    }

    @ParameterizedTest
    @EnumSource
    void usageHasOneMeaning(Wire wire) throws Exception {
        mock.model("m", wire.reply());
        assertThat(ask(wire).usage())
                .isEqualTo(wire == Wire.OLLAMA ? new Usage(100, 50, 0, 0, null) : new Usage(100, 50, 80, 30, null));
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedTemperatureIsLeftOutAndRecorded(Wire wire) throws Exception {
        mock.model(
                "m",
                request -> request.body().findValue("temperature") == null
                        ? wire.reply()
                        : Reply.error(400, "`temperature` is deprecated for this model."));
        assertThat(model(wire).complete(TUNED, minute()).adaptations()).contains(Quirk.NO_TEMPERATURE.note);
        assertThat(sent()).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESPONSES", "ANTHROPIC", "OLLAMA"})
    void noAdaptationIsRecordedThatWasNotMade(Wire wire) {
        mock.model("m", Reply.error(400, "max_tokens is not supported"), wire.reply());
        assertThatThrownBy(() -> model(wire).complete(TUNED, minute())).hasMessageContaining("max_tokens");
    }

    @ParameterizedTest
    @EnumSource
    void aRateLimitOrAnUnreadableAnswerIsTriedAgainButADeadKeyIsNot(Wire wire) throws Exception {
        mock.model("m", Reply.error(429, "Slow."), raw(200, "{}"), wire.reply(), Reply.error(401, "No."));
        assertThat(ask(wire).text()).isEqualTo("Looking.");
        assertThatThrownBy(() -> ask(wire)).hasMessageContaining("the key was refused");
        assertThatThrownBy(() -> ask(wire)).hasMessageContaining("the key was refused");
        assertThat(sent()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RESPONSES | 429 | quota   | {'error': {'type': 'insufficient_quota'}}
            RESPONSES | 200 | quota   | {'status': 'failed', 'error': {'code': 'insufficient_quota'}}
            ANTHROPIC | 402 | quota   | {'error': {'type': 'billing_error'}}
            ANTHROPIC | 400 | quota   | {'error': {'message': 'Your credit balance is too low to access the Anthropic API.'}}
            ANTHROPIC | 400 | quota   | {'error': {'message': 'You have reached your specified API usage limits.'}}
            ANTHROPIC | 429 | quota   | {'error': {'details': {'error_code': 'enforced_spend_limit_reached'}}}
            CHAT      | 429 | quota   | [{'error': {'details': [{'violations': [{'quotaId': 'GenerateRequestsPerDayPerProject'}]}]}}]
            CHAT      | 400 | the key | [{'error': {'message': 'API key not valid. Please pass a valid API key.'}}]
            """)
    void eachProvidersDeadKeyOrQuotaStopsTheBatch(Wire wire, int status, String cause, String body) {
        mock.model("m", raw(status, body), wire.reply());
        assertThatThrownBy(() -> ask(wire)).hasMessageContaining(cause);
        assertThatThrownBy(() -> ask(wire)).hasMessageContaining(cause);
        assertThat(sent()).hasSize(1);
    }

    @Test
    void geminisQuotaPerMinuteIsARateLimitWithAWait() throws Exception {
        String error =
                "[{'error': {'message': 'You exceeded your current quota', 'details': [{'violations': [{'quotaId': 'RequestsPerMinute'}]}, {'retryDelay': '%s'}]}}]";
        mock.model("m", raw(429, error.formatted("0.001s")), Reply.text("Hi"), raw(429, error.formatted("900s")));
        assertThat(ask().text()).isEqualTo("Hi");
        assertThatThrownBy(this::ask).hasMessageContaining("a wait of 900s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            OLLAMA    | 500 | {'error': 'the input length exceeds the context length'}
            CHAT      | 400 | {'error': {'type': 'exceed_context_size_error', 'message': 'the request exceeds the available context size'}}
            CHAT      | 400 | {'object': 'error', 'message': 'The maximum context length is 4096 tokens.'}
            ANTHROPIC | 400 | {'error': {'message': 'prompt is too long: 200001 tokens'}}
            """)
    void aPromptThatDoesNotFitFailsAtOnce(Wire wire, int status, String body) {
        mock.model("m", raw(status, body), wire.reply());
        assertThatThrownBy(() -> ask(wire)).hasMessageContaining("does not fit the model's context");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RESPONSES | {'status': 'incomplete', 'incomplete_details': {'reason': 'max_output_tokens'}, 'output': [{'type': 'reasoning'}]}
            ANTHROPIC | {'stop_reason': 'model_context_window_exceeded', 'content': [{'type': 'thinking'}]}
            OLLAMA    | {'done': true, 'done_reason': 'length', 'message': {'content': ''}}
            """)
    void aReplyThatTheLimitLeftEmptyIsSeenAsCutOff(Wire wire, String body) throws Exception {
        mock.model("m", raw(200, body));
        assertThat(ask(wire))
                .extracting(ChatReply::message, ChatReply::cutOff)
                .containsExactly(Messages.of("assistant", ""), true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RESPONSES | {'status': 'incomplete', 'incomplete_details': {'reason': 'content_filter'}, 'output': []}
            ANTHROPIC | {'stop_reason': 'refusal', 'content': []}
            """)
    void aFilteredReplyIsNoAnswer(Wire wire, String body) {
        mock.model("m", raw(200, body));
        assertThatThrownBy(() -> ask(wire)).hasMessageContaining("content filter");
    }

    @ParameterizedTest
    @CsvSource({
        "RESPONSES, /input/0/content/0/image_url, 'data:image/png;base64,AAAA'",
        "ANTHROPIC, /messages/0/content/0/source/media_type, image/png",
        "ANTHROPIC, /messages/0/content/0/source/data, AAAA",
        "OLLAMA, /messages/0/images/0, AAAA"
    })
    void anImageIsTranslatedAndUnknownContentIsRefused(Wire wire, String where, String value) throws Exception {
        JsonNode image = json(
                "{'role': 'user', 'content': [{'type': 'image_url', 'image_url': {'url': 'data:image/png;base64,AAAA'}}]}");
        assertThat(bodyFor(wire, ChatRequest.of(List.of(image))).at(where).asText())
                .isEqualTo(value);
        JsonNode audio = json("{'role': 'user', 'content': [{'type': 'input_audio'}]}");
        assertThatThrownBy(() -> bodyFor(wire, ChatRequest.of(List.of(audio)))).hasMessageContaining("input_audio");
    }

    @Test
    void anthropicGetsItsOwnRequestAndASchemaWithoutBounds() throws Exception {
        assertThat(bodyFor(Wire.ANTHROPIC, TUNED)).isEqualTo(json("""
                {'model': 'm', 'max_tokens': 100, 'temperature': 0.5, 'system': 'Be kind.',
                 'messages': [{'role': 'user', 'content': [{'type': 'text', 'text': 'Hello'}]}],
                 'tools': [{'name': 'get', 'description': 'Looks.', 'input_schema': {'type': 'object'}}],
                 'output_config': {'format': {'type': 'json_schema', 'schema': {'type': 'object', 'properties':
                   {'minimum': {'type': 'number', 'description': '(minimum: 0) (maximum: 9)'}}}}}}"""));
        assertThat(sent().getFirst().headers()).containsEntry("anthropic-version", "2023-06-01");
        assertThat(SCHEMA.at("/properties/minimum").has("maximum")).isTrue();
    }

    @Test
    void anthropicGetsAllResultsInOneTurnAndNoBlankText() throws Exception {
        assertThat(secondTurn(Wire.ANTHROPIC).at("/messages/2")).isEqualTo(json("""
                {'role': 'user', 'content': [{'type': 'tool_result', 'tool_use_id': 'a', 'content': 'ok'},
                                             {'type': 'tool_result', 'tool_use_id': 'b', 'content': 'ok'}]}"""));
        List<JsonNode> silent =
                List.of(Messages.of("user", "One"), Messages.of("assistant", ""), Messages.of("user", "Two"));
        assertThat(bodyFor(Wire.ANTHROPIC, ChatRequest.of(silent)).findValuesAsText("text"))
                .containsExactly("One", "Two");
    }

    @Test
    void responsesGetsItsOwnRequest() throws Exception {
        assertThat(bodyFor(Wire.RESPONSES, TUNED)).isEqualTo(json("""
                {'model': 'm', 'store': false, 'max_output_tokens': 100, 'temperature': 0.5, 'include': ['reasoning.encrypted_content'],
                 'input': [{'role': 'system', 'content': 'Be kind.'}, {'role': 'user', 'content': 'Hello'}],
                 'tools': [{'type': 'function', 'name': 'get', 'description': 'Looks.', 'parameters': {'type': 'object'}, 'strict': false}],
                 'text': {'format': {'type': 'json_schema', 'name': 'verdict', 'strict': true, 'schema': %s}}}""".formatted(SCHEMA)));
        assertThat(secondTurn(Wire.RESPONSES).at("/input/6"))
                .isEqualTo(json("{'type': 'function_call_output', 'call_id': 'b', 'output': 'ok'}"));
    }

    @Test
    void aModelThatNeedsResponsesIsMovedThereWithItsHistory() throws Exception {
        mock.model(
                "m",
                Reply.calls("get", "{}"),
                Reply.error(400, "To use function tools, use /v1/responses."),
                Reply.error(400, "Encrypted content is not supported with this model."),
                Wire.RESPONSES.reply());
        ChatRequest second = ChatRequest.of(List.of(ask().message(), Messages.toolResult("call_0", "ok")));
        assertThat(model().complete(second, minute()).adaptations())
                .containsExactly(Quirk.RESPONSES.note, Quirk.NO_ENCRYPTED_REASONING.note);
        assertThat(sent().getLast().body().at("/input/0"))
                .isEqualTo(json("{'type': 'function_call', 'call_id': 'call_0', 'name': 'get', 'arguments': '{}'}"));
        ask();
        assertThat(sent())
                .hasSize(5)
                .last()
                .extracting(MockProvider.Received::path)
                .isEqualTo("/v1/responses");
    }

    @Test
    void aConnectionHeldToChatStaysThere() {
        mock.model("m", Reply.error(400, "Use /v1/responses."), Wire.RESPONSES.reply());
        Connection held = new Connection(
                "mock",
                Connection.Kind.OPENAI,
                mock.url(),
                null,
                1,
                Connection.Api.CHAT,
                false,
                null,
                null,
                null,
                null);
        assertThatThrownBy(() -> providers.model("project", batch, held, "m").complete(HELLO, minute()))
                .hasMessageContaining("/v1/responses");
    }

    @Test
    void ollamaIsToldToKeepThePromptWhole() throws Exception {
        mock.model("m", Wire.OLLAMA.reply());
        Connection roomy = new Connection(
                "mock",
                Connection.Kind.OLLAMA,
                mock.url(),
                null,
                1,
                Connection.Api.AUTO,
                false,
                9000,
                null,
                null,
                null);
        providers.model("project", batch, roomy, "m").complete(TUNED, minute());
        assertThat(sent().getFirst().body()).isEqualTo(json("""
                {'model': 'm', 'stream': false, 'truncate': false, 'shift': false, 'format': %s,
                 'options': {'temperature': 0.5, 'num_predict': 100, 'num_ctx': 9000},
                 'messages': [{'role': 'system', 'content': 'Be kind.'}, {'role': 'user', 'content': 'Hello'}],
                 'tools': [{'type': 'function', 'function': {'name': 'get', 'description': 'Looks.', 'parameters': {'type': 'object'}}}]}""".formatted(SCHEMA)));
        JsonNode second = secondTurn(Wire.OLLAMA);
        assertThat(second.at("/messages/1/tool_calls/0/function/arguments")).isEqualTo(json("{'id': 1}"));
        assertThat(second.findValuesAsText("tool_name")).containsExactly("get", "refund");
    }

    @Test
    void anAnswerFromOllamasCompatibleApiIsNotTrusted() throws Exception {
        mock.model(
                "m",
                raw(200, "{'system_fingerprint': 'fp_ollama', 'choices': [{'message': {'content': 'From half.'}}]}"),
                Wire.OLLAMA.reply());
        ChatReply reply = ask();
        assertThat(reply.text()).isEqualTo("Looking.");
        assertThat(reply.adaptations()).contains(Quirk.OLLAMA.note);
        assertThat(sent().getLast().path()).isEqualTo("/api/chat");
    }
}
