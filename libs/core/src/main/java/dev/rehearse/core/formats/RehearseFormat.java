package dev.rehearse.core.formats;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.input.Times;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Journey;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.run.Setup;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.run.Usage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rehearse's own record of a run: a log of {@code messages}, {@code calls}, or both, and what else is known of it. */
public final class RehearseFormat {
    private static final List<String> VERDICT =
            List.of("outcome", "scores", "checks", "schema", "definitions", "attempts");

    private RehearseFormat() {}

    static boolean recognises(JsonNode record) {
        return record.hasNonNull("calls") || record.hasNonNull("messages");
    }

    /** @param fallbackId names a record that has no id */
    public static Run read(Field record, String fallbackId) {
        JsonNode written = record.value();
        if (!recognises(written) && !ChatLog.recognises(written)) {
            throw record.at("a run needs 'messages' or 'calls'. This one has: "
                    + String.join(", ", record.members().keySet()) + ".");
        }
        Run.Builder run =
                steps(record, written.hasNonNull("id") ? record.get("id").longLabel() : fallbackId);
        // Most records have few of these members, and the fields of the others are never made.
        for (Map.Entry<String, JsonNode> member : written.properties()) {
            if (!member.getValue().isNull()) {
                apply(record, member.getKey(), member.getValue(), run);
            }
        }
        return run.build();
    }

    private static Run.Builder steps(Field record, String id) {
        JsonNode written = record.value();
        boolean unseen = written.hasNonNull("calls_unseen")
                ? record.get("calls_unseen").bool()
                : !written.hasNonNull("calls")
                        && Messages.isPlainTranscript(written.path("messages").path(0));
        if (!unseen && !written.hasNonNull("calls")) {
            return ChatLog.read(record, id);
        }
        Conversation conversation = new Conversation();
        if (written.hasNonNull("messages")) {
            ChatMessages.read(record.get("messages"), conversation);
        }
        return Run.builder(id)
                .messages(conversation.messages())
                .calls(unseen ? null : ListedCalls.read(record.get("calls"), conversation.messages()));
    }

    /** Other tools use some of these names for other shapes. Where no verdict rests on one, it is then left out. */
    private static void apply(Field record, String key, JsonNode value, Run.Builder run) {
        JsonNode written = record.value();
        switch (key) {
            case "case", "trial" ->
                run.trial(
                        written.hasNonNull("case") ? record.get("case").longLabel() : null,
                        written.hasNonNull("trial") ? record.get("trial").atLeast(0) : 1);
            case "state", "state_before" ->
                run.states(
                        written.hasNonNull("state_before") ? written.get("state_before") : null,
                        written.hasNonNull("state") ? written.get("state") : null);
            case "screenshots" -> run.screenshots(screenshots(record.get(key)));
            case "sandbox" -> run.sandbox(own(record.get(key), "verification", SandboxRecord.class));
            case "journey" -> run.journey(own(record.get(key), "burn_rate", Journey.class));
            case "team" -> run.team(own(record.get(key), "exchanges", Teamwork.class));
            case "page" -> run.page(value.textValue());
            case "vars" -> run.vars(record.get(key).mapping());
            case "recorded", "outcome" -> run.recorded(recorded(record));
            case "ended", "fault", "end_detail" ->
                run.ended(
                        written.hasNonNull("ended") ? record.get("ended").choice(Ending.class) : Ending.UNKNOWN,
                        written.hasNonNull("fault") ? record.get("fault").choice(Fault.class) : null,
                        written.hasNonNull("end_detail")
                                ? record.get("end_detail").text()
                                : null);
            case "unsaid" -> run.unsaid(record.get(key).atLeast(0));
            case "usage" -> run.usage(Usages.of(value));
            case "overhead" -> run.overhead(overhead(value));
            case "setup" -> run.setup(setup(value));
            case "notes" -> run.notes(value.valueStream().map(Json::plain).toList());
            case "started_at", "duration_ms" ->
                run.timing(
                        Times.iso(written.path("started_at")),
                        written.path("duration_ms").isNumber()
                                ? written.path("duration_ms").asLong()
                                : null);
            default -> {}
        }
    }

    /** @param telltale a member that only Rehearse's own form has */
    private static <T> @Nullable T own(Field part, String telltale, Class<T> type) {
        try {
            return part.value().has(telltale) ? Json.readWhole(part.value(), type) : null;
        } catch (IOException e) {
            throw part.problem("is not as Rehearse writes it: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    /** Those in base64, or by their hashes. Other tools list paths under this name, and no path is ever read. */
    private static List<String> screenshots(Field listed) {
        List<String> texts =
                listed.items().stream().map(item -> item.value().asText()).toList();
        if (texts.stream().noneMatch(text -> Picture.isHash(text) || Picture.looksLikeOne(text))) {
            return List.of();
        }
        Picture.listed(listed).stream()
                .filter(item -> !Picture.isHash(item.value().asText()))
                .forEach(Picture::read);
        return texts;
    }

    /** The verdict that was saved with a run is one more recorded score. */
    private static JsonNode recorded(Field record) {
        ObjectNode recorded = record.get("recorded").mapping();
        if (record.value().hasNonNull("outcome")) {
            for (String key : VERDICT) {
                if (record.value().hasNonNull(key)) {
                    recorded.putIfAbsent(key, record.value().get(key));
                }
            }
        }
        return recorded;
    }

    private static @Nullable Setup setup(JsonNode setup) {
        return setup.path("tools").isArray()
                ? requireNonNullElse(
                        Setups.of(
                                setup.path("model").textValue(),
                                setup.path("prompt").textValue(),
                                setup.path("tools")),
                        new Setup(null, null, List.of()))
                : null;
    }

    private static Map<String, Usage> overhead(JsonNode roles) {
        Map<String, Usage> overhead = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> role : roles.properties()) {
            Usage usage = Usages.of(role.getValue());
            if (usage != null) {
                overhead.put(role.getKey(), usage);
            }
        }
        return overhead;
    }
}
