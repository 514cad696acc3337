package dev.rehearse.platform.spend;

import dev.rehearse.core.cost.Price;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ChatReply;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.models.TimeBudget;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A model whose replies carry their cost, where it can be known.
 *
 * @param concurrency that of its connection
 */
public record PricedModel(
        ModelRef name, ChatModel model, @Nullable Price price, int concurrency) implements ChatModel {
    @Override
    public ChatReply complete(ChatRequest request, TimeBudget budget)
            throws ModelFailure, TimeoutException, InterruptedException {
        ChatReply reply = model.complete(request, budget);
        return price == null ? reply : reply.withUsage(price.applyTo(reply.usage()));
    }
}
