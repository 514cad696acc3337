package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model's answer.
 *
 * @param message in the OpenAI chat form, with every opaque field that must be sent back
 * @param cutOff whether the output limit ended it
 * @param adaptations how the request that was really sent differed from the one asked for
 * @param forClient the answer to a {@link ClientRequest}
 */
public record ChatReply(
        JsonNode message,
        boolean cutOff,
        Usage usage,
        List<String> adaptations,
        @Nullable ClientReply forClient) {
    public ChatReply withUsage(Usage other) {
        return new ChatReply(message, cutOff, other, adaptations, forClient);
    }

    public String text() {
        return Messages.text(message);
    }
}
