package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.platform.message.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** During an upgrade, Kafka and the queues hold what the version before wrote. */
class FrozenMessagesTest {
    @Test
    void everyFrozenMessageIsReadWithNothingLostOrMissing() throws IOException {
        for (JsonNode frozen : frozen()) {
            FrozenVersion.assertKeeps(
                    frozen,
                    Json.parseOrText(Json.text(Json.readWhole(frozen, Message.class))),
                    frozen.path("type").asText());
        }
    }

    @Test
    void everyTypeHasAFrozenMessage() throws IOException {
        assertThat(frozen().stream()
                        .<Class<?>>map(message ->
                                Json.read(Json.bytes(message), Message.class).getClass()))
                .as("Add a line for a new type to the newest messages.jsonl, and to VersionFreezer")
                .contains(Message.class.getPermittedSubclasses());
    }

    private static List<JsonNode> frozen() throws IOException {
        List<JsonNode> messages = new ArrayList<>();
        for (FrozenVersion version : FrozenVersion.all()) {
            Files.readAllLines(version.messages()).forEach(line -> messages.add(Json.parseOrText(line)));
        }
        return messages;
    }
}
