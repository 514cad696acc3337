package dev.rehearse.simulation.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.ApiCall;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.MockApi;
import dev.rehearse.core.suite.Selection;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.simulation.sandbox.door.Request;
import dev.rehearse.simulation.sandbox.door.Response;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.World;
import java.util.Map;

/** A mock backend for a suite that has this state and this API. JSON is written here as YAML, which needs fewer quotes. */
final class Backend implements AutoCloseable {

    record Answer(int status, Map<String, String> headers, JsonNode body) {

        Answer is(int expectedStatus, String expectedBody) {
            assertThat(status + " " + body).isEqualTo(expectedStatus + " " + json(expectedBody));
            return this;
        }

        Answer refuses(int expectedStatus, String cause) {
            assertThat(status + " " + body).startsWith(expectedStatus + " ").contains(cause);
            return this;
        }
    }

    final World world;
    final MockBackend mock;

    Backend(String state, String api) {
        String text = """
                agent: {model: mock/agent}
                rules: [{name: any, expect: "true"}]
                cases: [{name: one, says: [Hello], vars: {shop: Acme}}]
                tools: [{name: count, patch: "{'count': state.count + 1}", returns: state.count}]
                state:
                """ + state.indent(2);
        Suite suite =
                new SuiteLoader(SuiteBundle.of("suite.yaml", text.getBytes(UTF_8)), Library.NONE).load(Selection.ALL);
        SuiteBundle files = SuiteBundle.of("api.yaml", api.getBytes(UTF_8));
        world = new World(suite, suite.cases().getFirst(), (tool, args, current) -> {
            throw new BrokenMock("no tool has a double");
        });
        mock = new MockBackend(MockApi.read(files.document().root(), files, suite.tools()), world, ApiCall.Phase.AGENT);
    }

    static JsonNode json(String yaml) {
        return Document.parse("value.yaml", yaml.getBytes(UTF_8)).value();
    }

    static Request request(String line, String body) {
        String[] parts = line.split(" ", 2);
        return new Request(parts[0], parts[1], Map.of(), body.getBytes(UTF_8));
    }

    Answer ask(String line) {
        return raw(line, "");
    }

    Answer ask(String line, String yaml) {
        return raw(line, json(yaml).toString());
    }

    Answer raw(String line, String body) {
        try {
            Response response = mock.serve(request(line, body));
            return new Answer(
                    response.status(), response.headers(), Json.parseOrText(new String(response.body(), UTF_8)));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        mock.close();
    }
}
