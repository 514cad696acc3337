package dev.rehearse.simulation.sandbox.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.models.ClientReply;
import dev.rehearse.models.ClientRequest;
import dev.rehearse.models.ModelApi;
import dev.rehearse.simulation.sandbox.door.Request;
import dev.rehearse.simulation.sandbox.door.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelAddressTest {
    private final List<ClientRequest> passedOn = new ArrayList<>();

    private Response send(ModelRef model, String method, String uri, String body) throws InterruptedException {
        return new ModelAddress(model, request -> {
                    passedOn.add(request);
                    return new ClientReply(200, "text/event-stream", new byte[0]);
                })
                .serve(new Request(
                        method, uri, Map.of(), body.replace('\'', '"').getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource({"/v1/chat/completions, CHAT", "/responses, RESPONSES", "/v1/v1/messages?beta=true, MESSAGES"})
    void thePathTellsTheApi(String uri, ModelApi api) throws Exception {
        assertThat(send(null, "POST", uri, "{'model': 'm'}").headers())
                .containsEntry("Content-Type", "text/event-stream");
        assertThat(passedOn).extracting(ClientRequest::api).containsExactly(api);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            GET  | /v1/models                | {}                                 | 200 | "list"
            POST | /v1/messages/count_tokens | {'messages': []}                   | 200 | input_tokens
            POST | /v1/files                 | {'model': 'm'}                     | 404 | has no POST /v1/files
            GET  | /v1/responses             | {'model': 'm'}                     | 404 | has no GET
            POST | /v1/messages              | [1                                 | 400 | a JSON object
            POST | /v1/messages              | {}                                 | 400 | must name a model
            POST | /v1/responses             | {'model': 'm', 'background': true} | 400 | cannot be metered
            """)
    void nothingElseReachesAProvider(String method, String uri, String body, int status, String said) throws Exception {
        Response response = send(null, method, uri, body);

        assertThat(response.status()).isEqualTo(status);
        assertThat(new String(response.body(), UTF_8)).contains(said);
        assertThat(passedOn).isEmpty();
    }

    @Test
    void theSuitesModelIsTheOneListed() throws Exception {
        JsonNode list = Json.read(
                send(ModelRef.parse("local/coder"), "GET", "/models", "").body(), JsonNode.class);

        assertThat(list.findValuesAsText("id")).containsExactly("coder");
    }
}
