package dev.rehearse.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.testkit.Mutations;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever a provider sends, its dialect makes an {@link Attempt} of it. */
class RepliesFuzzTest {
    private static final String CHAT_EVENTS = """
            [{'choices': [{'delta': {'content': 'Hi', 'reasoning_details': [{'type': 'text', 'index': 0, 'text': 'Hm'}]}}]},
             {'choices': [{'delta': {'tool_calls': [{'index': 0, 'id': 'a', 'function': {'name': 'get', 'arguments': '{'}}]}}]},
             {'choices': [{'finish_reason': 'stop', 'delta': {'tool_calls': [{'index': 0, 'function': {'arguments': '}'}}]}}],
              'usage': {'prompt_tokens': 9, 'completion_tokens': 4}},
             '[DONE]']""";
    private static final String ANTHROPIC_EVENTS = """
            [{'type': 'message_start', 'message': {'usage': {'input_tokens': 9}}},
             {'type': 'content_block_start', 'index': 0, 'content_block': {'type': 'text', 'text': ''}},
             {'type': 'content_block_delta', 'index': 0, 'delta': {'type': 'text_delta', 'text': 'Hi'}},
             {'type': 'content_block_start', 'index': 1, 'content_block': {'type': 'tool_use', 'id': 'a', 'name': 'get'}},
             {'type': 'content_block_delta', 'index': 1, 'delta': {'type': 'input_json_delta', 'partial_json': '{}'}},
             {'type': 'message_delta', 'delta': {'stop_reason': 'tool_use'}, 'usage': {'output_tokens': 4}},
             {'type': 'message_stop'}]""";
    private static final String REFUSAL = """
            {'error': {'type': 'rate_limit', 'code': 429, 'message': 'Try again in 2s', 'metadata': {'raw': '{}'},
                       'details': [{'retryDelay': '2s'}]}}""";

    private final Mutations mutations = new Mutations();

    @ParameterizedTest
    @EnumSource
    void wholeReplies(Wire wire) {
        fuzz(wire, Json.parseOrText(wire.reply().body()), Json::text);
    }

    @Test
    void streams() {
        fuzz(Wire.CHAT, AgainstMockProvider.json(CHAT_EVENTS), RepliesFuzzTest::events);
        fuzz(Wire.ANTHROPIC, AgainstMockProvider.json(ANTHROPIC_EVENTS), RepliesFuzzTest::events);
        JsonNode completed = Json.object()
                .put("type", "response.completed")
                .set("response", Json.parseOrText(Wire.RESPONSES.reply().body()));
        fuzz(Wire.RESPONSES, Json.array().add(completed), RepliesFuzzTest::events);
    }

    @ParameterizedTest
    @EnumSource
    void refusals(Wire wire) {
        Dialect dialect = dialect(wire);
        for (int left = Mutations.tries(200); left > 0; left--) {
            byte[] body = Json.bytes(mutations.ofValues(AgainstMockProvider.json(REFUSAL)));
            MultiMap headers = MultiMap.caseInsensitiveMultiMap()
                    .add(
                            "Retry-After",
                            new String(mutations.ofBytes("20".getBytes(UTF_8)), UTF_8).replaceAll("[^!-~]", ""));
            for (int status : List.of(400, 429, 500)) {
                assertThatCode(() -> dialect.readRefusal(new Transport.Answer(status, headers, body)))
                        .as(() -> headers + new String(body, UTF_8))
                        .doesNotThrowAnyException();
            }
        }
    }

    private void fuzz(Wire wire, JsonNode sample, Function<JsonNode, String> written) {
        Dialect dialect = dialect(wire);
        byte[] whole = written.apply(sample).getBytes(UTF_8);
        assertThat(dialect.read(answer(whole))).isInstanceOf(Attempt.Answered.class);
        for (int left = Mutations.tries(500); left > 0; left--) {
            byte[] body = left % 3 == 0
                    ? mutations.ofBytes(whole)
                    : written.apply(mutations.ofValues(sample)).getBytes(UTF_8);
            assertThatCode(() -> dialect.read(answer(body)))
                    .as(() -> new String(body, UTF_8))
                    .doesNotThrowAnyException();
        }
    }

    private static Dialect dialect(Wire wire) {
        return Dialect.of(wire.connection("http://127.0.0.1", false), Set.of());
    }

    private static Transport.Answer answer(byte[] body) {
        return new Transport.Answer(200, MultiMap.caseInsensitiveMultiMap(), body);
    }

    private static String events(JsonNode events) {
        return events.valueStream()
                .map(event -> "data: " + Json.plain(event) + "\n\n")
                .collect(joining());
    }
}
