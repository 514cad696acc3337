package dev.rehearse.simulation.sandbox.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.formats.ApiMessages;
import dev.rehearse.core.formats.CallPairing;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ClientRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a command did, as its model traffic shows it. Calls come from replies and their results from later requests,
 * so it does not matter how the command branches, shortens or rewrites its history.
 */
final class Traffic {
    /**
     * A request, as far as its reply is placed by it.
     *
     * @param print the same for requests that are the same
     * @param hasTools whether it offers tools or holds their results
     * @param told what it adds for the model to read, where it continues a conversation
     */
    record Asked(String print, boolean isNew, boolean hasTools, List<JsonNode> told) {}

    /** A message of the record. A reply has the request that it answers, and its calls. */
    private record Entry(JsonNode message, @Nullable Asked asked, List<Made> calls) {}

    /** A call under the id that its provider gave it, which need not be unique, and under the record's own. */
    private record Made(String id, JsonNode recorded) {

        boolean sameAs(JsonNode call) {
            return Messages.toolName(call).equals(Messages.toolName(recorded))
                    && Messages.arguments(call).equals(Messages.arguments(recorded));
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final List<Made> open = new ArrayList<>();
    private final Map<String, Integer> usesOfId = new HashMap<>();
    private final Set<String> prints = new HashSet<>();
    private final List<Call> settled = new ArrayList<>();
    private int callsMade;
    private boolean toolsOffered;
    private @Nullable String unreadable;

    Asked request(ClientRequest request) {
        JsonNode body = request.body();
        String print = Hashes.sha256(Json.bytes(List.of(
                body.path("system"),
                body.path("instructions"),
                body.path("messages"),
                body.path("input"),
                body.path("previous_response_id"))));
        boolean offersTools =
                !body.path("tools").isEmpty() || !body.path("functions").isEmpty();
        toolsOffered |= offersTools;
        if (body.path("n").asInt() > 1) {
            unreadable = "the command asked for several replies at once, and may have acted on any";
        }
        List<JsonNode> history = read(() -> ApiMessages.ofRequest(withoutReferences(body)));
        int latest = history.size();
        while (latest > 0 && !Messages.isFrom(Messages.ASSISTANT, history.get(latest - 1))) {
            latest--;
        }
        boolean isNew = prints.add(print);
        if (isNew) {
            takeResults(history, latest);
        }
        return new Asked(
                print,
                isNew,
                offersTools || history.stream().anyMatch(message -> Messages.isFrom(Messages.TOOL, message)),
                latest == 0
                        ? List.of()
                        : history.subList(latest, history.size()).stream()
                                .filter(message -> Messages.isFrom(Messages.USER, message))
                                .<JsonNode>map(message -> Messages.of(Messages.USER, Messages.text(message)))
                                .toList());
    }

    /** @param whole the reply's body, joined if it was streamed */
    void reply(Asked asked, JsonNode whole) {
        List<Made> calls = new ArrayList<>();
        for (JsonNode message : read(() -> ApiMessages.ofResponse(whole))) {
            if (Messages.isFrom(Messages.TOOL, message)) {
                calls.stream()
                        .filter(call ->
                                call.id().equals(message.path("tool_call_id").asText()))
                        .findFirst()
                        .ifPresent(call -> settle(call, message));
            } else {
                calls.addAll(add(Messages.text(message), Messages.toolCalls(message), asked));
            }
        }
    }

    /** The calls whose results have come since this was last asked, in that order. */
    List<Call> takeSettled() {
        List<Call> taken = List.copyOf(settled);
        settled.clear();
        return taken;
    }

    /** Whether it is more than a side conversation, such as one for a title. */
    boolean isWork(Asked asked) {
        return asked.hasTools() || !toolsOffered;
    }

    int callsMade() {
        return callsMade;
    }

    /** Why the traffic does not show what the command did, if it does not. */
    Optional<String> blindness() {
        if (unreadable != null) {
            return Optional.of(unreadable);
        }
        if (prints.isEmpty()) {
            return Optional.of("the command sent no request to the run's model address");
        }
        return toolsOffered
                ? Optional.empty()
                : Optional.of("the command offered its model no tools, so it acts on plain text");
    }

    /** Without side conversations, and without replies that the command asked for again and never acted on. */
    List<JsonNode> messages() {
        Set<Asked> standing = standing();
        List<JsonNode> messages = new ArrayList<>();
        for (Entry entry : entries) {
            Asked asked = entry.asked();
            if (asked == null) {
                messages.add(entry.message());
            } else if (standing.contains(asked)
                    && (isWork(asked) || !entry.calls().isEmpty())) {
                messages.addAll(toolsOffered ? List.of() : asked.told());
                messages.add(entry.message());
            }
        }
        return messages;
    }

    List<String> notesOnRepeats() {
        return openCalls(false)
                .map(tool -> "a call to " + tool
                        + " is left out: the command repeated its request, and sent no result for that call")
                .toList();
    }

    List<String> notesOnResults() {
        return openCalls(true)
                .map(tool -> "a call to " + tool + " counts as failed, since the command sent no result for it")
                .toList();
    }

    /** The tools of the calls that have no result, in replies that stand or in those that do not. */
    private Stream<String> openCalls(boolean stand) {
        Set<Asked> standing = standing();
        return entries.stream()
                .filter(entry -> standing.contains(entry.asked()) == stand)
                .flatMap(entry -> entry.calls().stream())
                .filter(open::contains)
                .map(call -> Words.shorten(Messages.toolName(call.recorded()), 60));
    }

    /** Of requests that were the same, the last, and those whose reply has had a result. */
    private Set<Asked> standing() {
        Map<String, Asked> last = new HashMap<>();
        Set<Made> unanswered = Set.copyOf(open);
        Set<Asked> standing = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Entry entry : entries) {
            Asked asked = entry.asked();
            if (asked != null) {
                last.put(asked.print(), asked);
                if (!unanswered.containsAll(entry.calls())) {
                    standing.add(asked);
                }
            }
        }
        standing.addAll(last.values());
        return standing;
    }

    /** An item that is only referred to came in an earlier reply, and was read there. */
    private static JsonNode withoutReferences(JsonNode body) {
        if (!body.path("input").isArray()) {
            return body;
        }
        ObjectNode without = Json.object().setAll((ObjectNode) body);
        without.putArray("input")
                .addAll(body.path("input")
                        .valueStream()
                        .filter(item -> !item.path("type").asText().equals("item_reference"))
                        .toList());
        return without;
    }

    private List<JsonNode> read(Supplier<List<JsonNode>> reading) {
        try {
            return reading.get();
        } catch (BadInput e) {
            unreadable = requireNonNullElse(unreadable, "its model traffic could not be read (" + e.getMessage() + ")");
            return List.of();
        }
    }

    private List<Made> add(String text, JsonNode toolCalls, @Nullable Asked asked) {
        ObjectNode message = Messages.of(Messages.ASSISTANT, text);
        List<Made> calls = new ArrayList<>();
        for (JsonNode call : toolCalls) {
            String id = call.path("id").asText("");
            JsonNode recorded = Messages.toolCall(
                    "call_" + ++callsMade, Messages.toolName(call), Json.plain(Messages.arguments(call)));
            message.withArrayProperty("tool_calls").add(recorded);
            calls.add(new Made(id, recorded));
            usesOfId.merge(id, 1, Integer::sum);
        }
        open.addAll(calls);
        entries.add(new Entry(message, asked, calls));
        return calls;
    }

    /** @param latest where the messages begin that follow the model's last one */
    private void takeResults(List<JsonNode> history, int latest) {
        Map<String, JsonNode> callsById = new HashMap<>();
        for (int at = 0; at < history.size(); at++) {
            JsonNode message = history.get(at);
            Messages.toolCalls(message)
                    .forEach(call -> callsById.put(call.path("id").asText(""), call));
            String id = message.path("tool_call_id").asText("");
            // Further back, a result under an id that was used twice is likely the earlier call's.
            if (Messages.isFrom(Messages.TOOL, message) && (at >= latest || usesOfId.getOrDefault(id, 0) == 1)) {
                answeredBy(id, callsById.getOrDefault(id, MissingNode.getInstance()))
                        .ifPresent(call -> settle(call, message));
            }
        }
    }

    /** @param written the call as the request repeats it, perhaps with arguments that the command has tidied */
    private Optional<Made> answeredBy(String id, JsonNode written) {
        List<Made> withId =
                open.reversed().stream().filter(call -> call.id().equals(id)).toList();
        if (usesOfId.containsKey(id)) {
            return withId.stream()
                    .filter(call -> call.sameAs(written))
                    .findFirst()
                    .or(() -> withId.stream().findFirst());
        }
        // The command gave a call an id of its own, or made one that no model asked for.
        Optional<Made> renamed =
                open.reversed().stream().filter(call -> call.sameAs(written)).findFirst();
        if (renamed.isEmpty() && !written.isMissingNode()) {
            return Optional.of(add("", Json.array().add(written), null).getFirst());
        }
        usesOfId.put(id, 1);
        return renamed;
    }

    private void settle(Made call, JsonNode result) {
        ObjectNode recorded = Messages.toolResult(call.recorded().path("id").asText(), Messages.text(result));
        if (result.path("is_error").asBoolean()) {
            recorded.put("is_error", true);
        }
        open.remove(call);
        entries.add(new Entry(recorded, null, List.of()));
        ObjectNode asking = Messages.of(Messages.ASSISTANT, "")
                .set("tool_calls", Json.array().add(call.recorded()));
        settled.addAll(CallPairing.calls(List.of(asking, recorded)));
    }
}
