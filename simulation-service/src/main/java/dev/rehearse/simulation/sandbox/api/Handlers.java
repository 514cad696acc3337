package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.expression.Unevaluable;
import dev.rehearse.core.suite.MockApi;
import dev.rehearse.core.suite.Tool;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.MockCall;
import dev.rehearse.simulation.world.World;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Runs routes, resolvers and consumers. A patch and its messages take effect together, or not at all. */
final class Handlers {

    private final World world;
    private final Database database;
    private final Broker broker;
    private final Breakage breakage;

    Handlers(World world, Database database, Broker broker, Breakage breakage) {
        this.world = world;
        this.database = database;
        this.broker = broker;
        this.breakage = breakage;
    }

    /** Empty where the handler returns nothing. */
    Optional<JsonNode> run(MockApi.Handler handler, JsonNode args) {
        return run(handler, args, broker.now());
    }

    /** @param time on the broker's clock, from which its messages wait for their consumers */
    Optional<JsonNode> run(MockApi.Handler handler, JsonNode args, long time) {
        Optional<String> misfit = handler.mock().parameters().misfit(args);
        if (misfit.isPresent()) {
            throw new Refusal(400, "Invalid arguments: " + misfit.get());
        }
        MockCall call = world.mock(handler.mock(), args);
        return world.change(state -> {
            try {
                return apply(handler, call, state, time);
            } catch (BrokenMock e) {
                throw breakage.refusal(e.reason());
            }
        });
    }

    private World.Changed<Optional<JsonNode>> apply(MockApi.Handler handler, MockCall call, JsonNode state, long time)
            throws BrokenMock {
        try {
            Optional<Tool.Failure> failure = call.failure(state);
            if (failure.isPresent()) {
                throw new Refusal(
                        handler.failureStatuses().get(call.tool().fails().indexOf(failure.get())),
                        failure.get().error());
            }
            JsonNode patched = call.patched(state);
            if (call.tool().patch() != null) {
                database.checkRoomFor(patched);
            }
            Optional<JsonNode> result = call.result(patched);
            Map<String, JsonNode> messages = new LinkedHashMap<>();
            for (Map.Entry<String, Expression> publication : handler.publish().entrySet()) {
                messages.put(publication.getKey(), publication.getValue().evaluate(call.variables(patched)));
            }
            messages.values().removeIf(JsonNode::isNull);
            broker.send(messages, time);
            return new World.Changed<>(patched, result);
        } catch (Unevaluable e) {
            throw new Refusal(e.lackingVariable().equals(Optional.of("args")) ? 400 : 404, call.notFound(e));
        }
    }
}
