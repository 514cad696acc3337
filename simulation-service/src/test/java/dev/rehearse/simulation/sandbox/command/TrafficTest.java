package dev.rehearse.simulation.sandbox.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.formats.CallPairing;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.models.ClientRequest;
import dev.rehearse.models.ModelApi;
import dev.rehearse.models.ReplyMemory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrafficTest {
    private static final String GOAL = "{'role': 'user', 'content': 'Fix it.'}";

    private final Traffic traffic = new Traffic();

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"')).orElseThrow();
    }

    private static String calling(String id, String tool) {
        return "{'role': 'assistant', 'content': [{'type': 'tool_use', 'id': '" + id + "', 'name': '" + tool
                + "', 'input': {}}]}";
    }

    private static String saying(String text) {
        return "{'role': 'assistant', 'content': [{'type': 'text', 'text': '" + text + "'}]}";
    }

    private static String result(String id, String text) {
        return "{'role': 'user', 'content': [{'type': 'tool_result', 'tool_use_id': '" + id + "', 'content': '" + text
                + "', 'is_error': " + text.equals("denied") + "}]}";
    }

    private Traffic.Asked send(ModelApi api, String body) {
        return traffic.request(new ClientRequest(api, (ObjectNode) json(body), Map.of(), new ReplyMemory()));
    }

    private Traffic.Asked ask(String... history) {
        return send(
                ModelApi.MESSAGES, "{'tools': [{'name': 'read'}], 'messages': [" + String.join(",", history) + "]}");
    }

    private Traffic.Asked askWithoutTools(String... history) {
        return send(ModelApi.MESSAGES, "{'messages': [" + String.join(",", history) + "]}");
    }

    private List<String> calls() {
        return CallPairing.calls(traffic.messages()).stream()
                .map(call -> call.tool() + (call.ok() ? " gave " : " failed with ") + call.result())
                .toList();
    }

    @Test
    void resultsFindTheirCallsAcrossSideConversationsAndCompaction() {
        traffic.reply(ask(GOAL), json(calling("a", "task")));
        Traffic.Asked title = askWithoutTools("{'role': 'user', 'content': 'Name this.'}");
        String errand = "{'role': 'user', 'content': 'Look around.'}";
        traffic.reply(ask(errand), json(calling("b", "read")));
        traffic.reply(ask(errand, calling("b", "read"), result("b", "denied")), json(saying("Nothing.")));
        traffic.reply(ask(GOAL, calling("a", "task"), result("a", "nothing")), json(calling("c", "edit")));
        traffic.reply(ask("{'role': 'user', 'content': 'A summary.'}", result("c", "saved")), json(saying("Done.")));
        traffic.reply(title, json(saying("A title")));

        assertThat(calls())
                .containsExactly("task gave \"nothing\"", "read failed with \"denied\"", "edit gave \"saved\"");
        assertThat(traffic.takeSettled()).extracting(Call::tool).containsExactly("read", "task", "edit");
        assertThat(Messages.text(traffic.messages().getLast())).isEqualTo("Done.");
        assertThat(traffic.blindness()).isEmpty();
        assertThat(traffic.notesOnResults()).isEmpty();
    }

    @Test
    void aReplyThatWasAskedForAgainIsLeftOutEvenWhereIdsAreReused() {
        traffic.reply(ask(GOAL), json(calling("0", "read")));
        String[] second = {GOAL, calling("0", "read"), result("0", "text")};
        traffic.reply(ask(second), json(calling("0", "lost")));
        traffic.reply(ask(second), json(calling("0", "edit")));
        traffic.reply(
                ask(String.join(",", second), calling("0", "edit"), result("0", "saved")),
                json(calling("0", "submit")));

        assertThat(calls()).containsExactly("read gave \"text\"", "edit gave \"saved\"", "submit failed with null");
        assertThat(traffic.notesOnRepeats()).singleElement().asString().startsWith("a call to lost is left out");
        assertThat(traffic.notesOnResults()).singleElement().asString().startsWith("a call to submit counts as failed");
    }

    @Test
    void callsThatTheCommandRenamesOrMakesItselfCountOnce() {
        String opening = String.join(",", GOAL, calling("own", "list"), result("own", "files"));
        traffic.reply(ask(opening), json(calling("a", "read")));
        String renamed = String.join(",", opening, calling("theirs", "read"), result("theirs", "text"));
        traffic.reply(ask(renamed), json(saying("Done.")));
        ask(renamed, saying("Done."), GOAL);

        assertThat(calls()).containsExactly("list gave \"files\"", "read gave \"text\"");
    }

    @Test
    void freeFormAndHostedToolsAreCallsToo() {
        traffic.reply(
                send(ModelApi.RESPONSES, "{'tools': [{'type': 'web_search'}], 'input': 'Fix it.'}"),
                json("{'output': [{'type': 'web_search_call', 'id': 'w', 'status': 'completed', 'action': {}},"
                        + " {'type': 'custom_tool_call', 'call_id': 'p', 'name': 'apply_patch', 'input': '+a'}]}"));
        send(
                ModelApi.RESPONSES,
                "{'input': [{'type': 'item_reference', 'id': 'p'}, {'type': 'custom_tool_call_output', 'call_id': 'p', 'output': 'applied'}]}");

        assertThat(calls()).containsExactly("web_search gave \"\"", "apply_patch gave \"applied\"");
    }

    @Test
    void aReplyNeedNotNameItsRoleButOneOfAnUnknownKindHidesTheCalls() {
        traffic.reply(ask(GOAL), json("{'content': [{'type': 'tool_use', 'id': 'a', 'name': 'delete'}]}"));
        assertThat(calls()).containsExactly("delete failed with null");

        traffic.reply(ask(GOAL, GOAL), json("{'output': [{'type': 'novel_deed'}]}"));
        assertThat(traffic.blindness()).isPresent();
    }

    @Test
    void callsAreUnknownWithoutTrafficWithoutToolsOrWhereItCannotBeRead() {
        assertThat(traffic.blindness().orElseThrow()).contains("no request");

        traffic.reply(askWithoutTools(GOAL), json(saying("ls")));
        traffic.reply(
                askWithoutTools(GOAL, saying("ls"), "{'role': 'user', 'content': 'a.txt'}"), json(saying("Done.")));
        assertThat(traffic.blindness().orElseThrow()).contains("no tools");
        assertThat(traffic.messages()).map(Messages::text).containsExactly("ls", "a.txt", "Done.");

        ask("{'role': 'narrator', 'content': 'Meanwhile.'}");
        assertThat(traffic.blindness().orElseThrow()).contains("could not be read", "narrator");
    }
}
