package dev.rehearse.models;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives out models and endpoints. One instance serves a process, so that a connection's limit holds over all that call it. */
public final class Providers implements AutoCloseable {
    private static final Duration FORGET_AFTER = Duration.ofHours(25);

    private final Transport transport;
    final Transport toServices;
    private final Backoff backoff;
    private final Function<Connection, Throttle> newThrottle;
    private final Cache<Connection, Throttle> throttles =
            Caffeine.newBuilder().weakValues().build();
    private final Cache<List<Object>, Standing> standings = Caffeine.newBuilder()
            .expireAfterAccess(FORGET_AFTER)
            .maximumSize(10_000)
            .build();
    private final Cache<List<Object>, Set<Quirk>> quirks = Caffeine.newBuilder()
            .expireAfterWrite(FORGET_AFTER)
            .maximumSize(10_000)
            .build();

    public Providers(AllowedHosts allowed, Backoff backoff) {
        this(allowed, backoff, Throttle::alone);
    }

    public Providers(AllowedHosts allowed, Backoff backoff, Function<Connection, Throttle> newThrottle) {
        this.newThrottle = newThrottle;
        this.transport = new Transport(allowed);
        this.toServices = transport.withBriefKeepAlive();
        this.backoff = backoff;
    }

    /** @param batch within which a dead key or a dead provider is remembered */
    public ChatModel model(String project, UUID batch, Connection connection, String model) {
        return model(project, connection, model, throttle(connection), standing(batch, connection), null);
    }

    /** For one call that a person waits for. It does not queue behind the connection's batches. */
    ChatModel modelAlone(Connection connection, String model) {
        return model("trial", connection, model, Throttle.alone(connection), new Standing(), null);
    }

    /** One that makes a single attempt, and whose failure says whether another may work. */
    public ChatModel modelOnce(String project, Connection connection, String model, Gate gate) {
        return model(project, connection, model, throttle(connection), new Standing(), gate);
    }

    private ChatModel model(
            String project,
            Connection connection,
            String model,
            Throttle throttle,
            Standing standing,
            @Nullable Gate gate) {
        if (connection.kind().use() != Library.Use.MODEL) {
            return (request, budget) -> {
                throw new ModelFailure(
                        connection + " is of the kind " + Words.name(connection.kind()) + ", which has no models");
            };
        }
        return new ProviderModel(
                transport,
                backoff,
                connection,
                model,
                throttle,
                standing,
                quirks.get(List.of(project, connection, model), key -> ConcurrentHashMap.newKeySet()),
                gate);
    }

    /** The calls of a {@link BatchingEmbedder}. They share the connection's limit and standing with its chat models. */
    public ChatModel embeddings(UUID batch, Connection connection, String model) {
        if (!connection.kind().speaksOpenAi() && connection.kind() != Connection.Kind.OLLAMA) {
            return (request, budget) -> {
                throw new ModelFailure(connection + " is of the kind " + Words.name(connection.kind())
                        + ", which has no embeddings. Use one of the kind openai, azure or ollama");
            };
        }
        return new ProviderModel(
                transport,
                backoff,
                connection,
                model,
                throttle(connection),
                standing(batch, connection),
                new CopyOnWriteArraySet<>(Set.of(Quirk.EMBEDDINGS)),
                null);
    }

    public Endpoint endpoint(UUID batch, Connection connection) {
        return new Endpoint(toServices, backoff, connection, throttle(connection), standing(batch, connection));
    }

    public Hooks hooks() {
        return new Hooks(toServices);
    }

    /** One whose every call says that its connection is gone. */
    public Endpoint missingEndpoint(String name) {
        Standing gone = new Standing();
        gone.lockedOut = "it does not exist, or its secret cannot be decrypted";
        Connection none = new Connection(name, Connection.Kind.HTTP, "no address", null, 1);
        return new Endpoint(transport, backoff, none, Throttle.alone(none), gone);
    }

    private Throttle throttle(Connection connection) {
        return throttles.get(connection, newThrottle);
    }

    private Standing standing(UUID batch, Connection connection) {
        return standings.get(List.of(batch, connection), key -> new Standing());
    }

    @Override
    public void close() {
        transport.close();
    }
}
