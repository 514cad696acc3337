package dev.rehearse.models;

import static dev.rehearse.models.AgainstMockProvider.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.testkit.Reply;

/**
 * Each dialect's way to say the same things: a reply that calls "get" and then "refund", carries the opaque value
 * SEALED, and uses 100 tokens in (80 cached) and 50 out (30 reasoning).
 */
enum Wire {
    CHAT(
            Connection.Kind.OPENAI,
            Connection.Api.AUTO,
            "/v1/chat/completions",
            "authorization",
            "/messages/1",
            Samples.CHAT,
            "/choices/0/message"),
    AZURE(
            Connection.Kind.AZURE,
            Connection.Api.AUTO,
            "/openai/v1/chat/completions",
            "api-key",
            "/messages/1",
            Samples.CHAT,
            "/choices/0/message"),
    RESPONSES(
            Connection.Kind.OPENAI,
            Connection.Api.RESPONSES,
            "/v1/responses",
            "authorization",
            "/input/1",
            Samples.RESPONSE,
            "/output/0"),
    ANTHROPIC(
            Connection.Kind.ANTHROPIC,
            Connection.Api.AUTO,
            "/v1/messages",
            "x-api-key",
            "/messages/1/content",
            Samples.ANTHROPIC,
            "/content"),
    OLLAMA(
            Connection.Kind.OLLAMA,
            Connection.Api.AUTO,
            "/api/chat",
            "authorization",
            "/messages/1/thinking",
            Samples.OLLAMA,
            "/message/thinking");

    private static final class Samples {
        static final String CHAT = """
                {'choices': [{'finish_reason': 'stop', 'message': {'role': 'assistant', 'content': 'Looking.', 'tool_calls': [
                   {'id': 'a', 'function': {'name': 'get', 'arguments': '{\\'id\\':1}'}, 'extra_content': {'google': {'thought_signature': 'SEALED'}}},
                   {'id': 'b', 'function': {'name': 'refund', 'arguments': '{}'}}]}}],
                 'usage': {'prompt_tokens': 100, 'completion_tokens': 20, 'total_tokens': 150, 'prompt_tokens_details': {'cached_tokens': 80}}}""";
        static final String RESPONSE = """
                {'status': 'completed', 'error': null, 'output': [
                   {'type': 'reasoning', 'id': 'rs', 'summary': [], 'encrypted_content': 'SEALED'},
                   {'type': 'message', 'role': 'assistant', 'phase': 'commentary', 'content': [{'type': 'output_text', 'text': 'Looking.'}]},
                   {'type': 'function_call', 'call_id': 'a', 'name': 'get', 'arguments': '{\\'id\\':1}'},
                   {'type': 'function_call', 'call_id': 'b', 'name': 'refund', 'arguments': '{}'}],
                 'usage': {'input_tokens': 100, 'output_tokens': 50, 'input_tokens_details': {'cached_tokens': 80}, 'output_tokens_details': {'reasoning_tokens': 30}}}""";
        static final String ANTHROPIC = """
                {'stop_reason': 'tool_use', 'content': [
                   {'type': 'thinking', 'thinking': 'Hm.', 'signature': 'SEALED'},
                   {'type': 'text', 'text': 'Looking.'},
                   {'type': 'tool_use', 'id': 'a', 'name': 'get', 'input': {'id': 1}},
                   {'type': 'redacted_thinking', 'data': 'xyz'},
                   {'type': 'tool_use', 'id': 'b', 'name': 'refund', 'input': {}}],
                 'usage': {'input_tokens': 5, 'cache_creation_input_tokens': 15, 'cache_read_input_tokens': 80, 'output_tokens': 50, 'output_tokens_details': {'thinking_tokens': 30}}}""";
        static final String OLLAMA = """
                {'done': true, 'done_reason': 'stop', 'prompt_eval_count': 100, 'eval_count': 50,
                 'message': {'role': 'assistant', 'content': 'Looking.', 'thinking': 'SEALED', 'tool_calls': [
                   {'function': {'name': 'get', 'arguments': {'id': 1}}}, {'function': {'name': 'refund', 'arguments': {}}}]}}""";
    }

    private final Connection.Kind kind;
    private final Connection.Api api;
    final String path;
    final String keyHeader;
    /** Where the second request holds the opaque part of the first reply. */
    final String opaqueInRequest;

    private final String sample;
    private final String opaqueInReply;

    Wire(
            Connection.Kind kind,
            Connection.Api api,
            String path,
            String keyHeader,
            String opaqueInRequest,
            String sample,
            String opaqueInReply) {
        this.kind = kind;
        this.api = api;
        this.path = path;
        this.keyHeader = keyHeader;
        this.opaqueInRequest = opaqueInRequest;
        this.sample = sample;
        this.opaqueInReply = opaqueInReply;
    }

    Connection connection(String url, boolean stream) {
        return new Connection("mock", kind, url, AgainstMockProvider.SECRET, 4, api, stream, null, null, null, null);
    }

    Reply reply() {
        return AgainstMockProvider.raw(200, sample);
    }

    JsonNode opaque() {
        return json(sample).at(opaqueInReply);
    }
}
