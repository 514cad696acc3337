package dev.rehearse.platform.catalog;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rehearse.core.cost.Price;
import dev.rehearse.core.cost.PriceTable;
import dev.rehearse.core.mask.Masks;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.models.BatchingEmbedder;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.Connection;
import dev.rehearse.models.Embedder;
import dev.rehearse.models.Endpoint;
import dev.rehearse.models.Gate;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.models.Providers;
import dev.rehearse.platform.access.Grant;
import dev.rehearse.platform.access.Identity;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.limit.MonthlySpend;
import dev.rehearse.platform.outage.Unavailable;
import dev.rehearse.platform.spend.Caps;
import dev.rehearse.platform.spend.PricedModel;
import dev.rehearse.platform.spend.Spending;
import dev.rehearse.platform.telemetry.ObservedModel;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.microprofile.rest.client.inject.RestClient;
import org.jspecify.annotations.Nullable;

/** The scheduler's definitions, remembered for a few seconds. Every method may throw {@link Unavailable}. */
@ApplicationScoped
public class Catalog {
    public static final Duration REMEMBERED = Duration.ofSeconds(10);

    private final SchedulerClient scheduler;
    private final Providers providers;
    private final Caps caps;
    private final Spending spending;
    private final MonthlySpend monthly;
    private final AsyncCache<List<Object>, Optional<?>> answers = Caffeine.newBuilder()
            .expireAfterWrite(REMEMBERED)
            .maximumSize(10_000)
            .buildAsync();

    Catalog(
            @RestClient SchedulerClient scheduler,
            Providers providers,
            Caps caps,
            Spending spending,
            MonthlySpend monthly) {
        this.monthly = monthly;
        this.caps = caps;
        this.spending = spending;
        this.scheduler = scheduler;
        this.providers = providers;
    }

    public Optional<Grant> access(Identity identity, @Nullable String project) {
        return remembered(List.of(identity, Optional.ofNullable(project)), () -> scheduler.access(identity, project))
                .map(Grant.class::cast);
    }

    public Optional<BatchInfo> batch(UUID project, UUID batch) {
        return ask(() -> scheduler.batch(project, batch));
    }

    /** Never remembered, so that nothing is stored unmasked once masking is on. */
    public Masks masks(UUID project) {
        return ask(() -> scheduler.masks(project)).orElseThrow(() -> Problem.notFound("project", project));
    }

    /** The checks of a pushed suite or a version, or else those of a criteria set. */
    public Optional<PinnedChecks> checks(
            UUID project, @Nullable String suite, @Nullable String criteria, @Nullable String judgeModel) {
        return ask(() -> scheduler.checks(project, suite, criteria, judgeModel));
    }

    /**
     * A model whose calls are priced, and held to the batch's cap if it has one. If its connection is gone, every call
     * says so. Asking for it may use the database, but calling it does not.
     */
    public ChatModel model(UUID project, UUID batch, ModelRef model) {
        return model(
                project,
                batch,
                model,
                connection -> providers.model(project.toString(), batch, connection, model.model()));
    }

    /** For a caller that decides itself when to try again. */
    public ChatModel modelOnce(UUID project, UUID batch, ModelRef model, Gate gate) {
        return model(
                project,
                batch,
                model,
                connection -> providers.modelOnce(project.toString(), connection, model.model(), gate));
    }

    /** Its calls are priced and capped like those of a model. */
    public Embedder embedder(UUID project, UUID batch, ModelRef model) {
        return new BatchingEmbedder(
                model.toString(),
                model(project, batch, model, connection -> providers.embeddings(batch, connection, model.model())));
    }

    private ChatModel model(UUID project, UUID batch, ModelRef model, Function<Connection, ChatModel> open) {
        return connection(project, batch, model.connection())
                .map(connection -> metered(project, batch, model, connection, open.apply(connection)))
                .orElse((request, budget) -> {
                    throw new ModelFailure("the connection '" + model.connection()
                            + "' does not exist, or its secret cannot be decrypted");
                });
    }

    /** As with a model, every call says so if its connection is gone. */
    public Endpoint endpoint(UUID project, UUID batch, String name) {
        return connection(project, batch, name)
                .map(connection -> providers.endpoint(batch, connection))
                .orElseGet(() -> providers.missingEndpoint(name));
    }

    /** The connection's URL, unless it is gone. */
    public Optional<String> address(UUID project, UUID batch, String connection) {
        return connection(project, batch, connection).map(Connection::url);
    }

    /** Makes a change take effect at once in this process. Others follow within seconds. */
    public void forget() {
        answers.synchronous().invalidateAll();
    }

    private ChatModel metered(UUID project, UUID batch, ModelRef model, Connection connection, ChatModel plain) {
        Optional<Price> price = remembered(List.of("prices", project), () -> scheduler.prices(project))
                .flatMap(table -> ((PriceTable) table).of(model));
        PricedModel priced =
                new PricedModel(model, new ObservedModel(model, plain), price.orElse(null), connection.concurrency());
        boolean capped = (Boolean)
                remembered(List.of("cap", batch), () -> caps.find(batch).isPresent())
                        .orElseThrow();
        return monthly.counted(
                project, batch, model, capped ? spending.capped(batch, priced) : priced, price.isPresent());
    }

    private Optional<Connection> connection(UUID project, UUID batch, String name) {
        return remembered(List.of(project, batch, name), () -> scheduler.connection(project, batch, name))
                .map(Connection.class::cast);
    }

    /** Callers who ask at the same time share one request. A failure is not remembered. */
    private Optional<?> remembered(List<Object> key, Supplier<?> request) {
        CompletableFuture<Optional<?>> mine = new CompletableFuture<>();
        CompletableFuture<Optional<?>> shared = answers.asMap().putIfAbsent(key, mine);
        if (shared != null) {
            try {
                return shared.join();
            } catch (CancellationException failed) {
                throw new Unavailable("The scheduler", failed);
            }
        }
        try {
            Optional<?> answer = ask(request);
            mine.complete(answer);
            return answer;
        } finally {
            mine.cancel(false);
        }
    }

    private static <T> Optional<T> ask(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (WebApplicationException | ProcessingException e) {
            if (e instanceof WebApplicationException refusal
                    && refusal.getResponse().getStatus() == 404) {
                return Optional.empty();
            }
            throw new Unavailable("The scheduler", e);
        }
    }
}
