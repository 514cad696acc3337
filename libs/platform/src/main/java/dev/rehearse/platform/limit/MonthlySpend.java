package dev.rehearse.platform.limit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ChatReply;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.platform.db.Migrations;
import dev.rehearse.platform.outage.Loop;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.outage.Unavailable;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;

/** Adds this process's model calls to their projects' months, and refuses those of a project that is past its limit. */
@Singleton
public class MonthlySpend {
    private static final Duration SYNC_PERIOD = Duration.ofMillis(500);
    private static final Duration FRESH_FOR = Duration.ofSeconds(2);

    private static final class Account {
        final DoubleAdder unsent = new DoubleAdder();
        volatile ProjectLimits.Standing standing = new ProjectLimits.Standing(null, null, 0);
        volatile long readAt = System.nanoTime() - FRESH_FOR.toNanos();
        volatile boolean used;
    }

    private final ProjectLimits limits;
    private final Map<UUID, Account> accounts = new ConcurrentHashMap<>();
    /** Each batch with each model that answered it at an unknown cost. */
    private final Cache<List<Object>, Boolean> unpriced = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    private final Loop loop = new Loop("monthly-spend", SYNC_PERIOD, this::sync);

    MonthlySpend(ProjectLimits limits) {
        this.limits = limits;
    }

    /** Asking for it may use the database, but calling it does not. */
    public ChatModel counted(UUID project, UUID batch, ModelRef name, ChatModel priced, boolean hasPrice) {
        Account account = accounts.computeIfAbsent(project, id -> new Account());
        if (System.nanoTime() - account.readAt >= FRESH_FOR.toNanos()) {
            read(project, account);
        }
        return (request, budget) -> {
            account.used = true;
            ProjectLimits.Standing standing = account.standing;
            if (standing.exhaustedBy(account.unsent.sum())) {
                throw new ModelFailure(standing.exhaustion());
            }
            if (standing.monthlySpend() != null
                    && !hasPrice
                    && unpriced.getIfPresent(List.of(project, batch, name)) != null) {
                throw unknownCost(name);
            }
            ChatReply reply = priced.complete(request, budget);
            Double cost = reply.usage().cost();
            if (cost != null && cost >= 0 && Double.isFinite(cost)) {
                account.unsent.add(cost);
            } else if (standing.monthlySpend() != null) {
                unpriced.put(List.of(project, batch, name), true);
                throw unknownCost(name);
            }
            return reply;
        };
    }

    void start(@Observes @Priority(Migrations.PRIORITY + 2) StartupEvent event) {
        loop.start();
    }

    /** After the workers have drained. */
    void stop(@Observes @Priority(11) ShutdownEvent event) throws InterruptedException {
        loop.stop();
        try {
            sync();
        } catch (Unavailable e) {
            Outages.note(e);
        }
    }

    private static ModelFailure unknownCost(ModelRef model) {
        return new ModelFailure("the project has a monthly limit, and the cost of " + model
                + " is unknown. It needs a price (rehearse price add; 0 for a free model), and must report its tokens");
    }

    /** If the database's answer is lost, an amount counts twice: the safe way to be wrong. */
    private boolean sync() {
        accounts.forEach((project, account) -> {
            double sent = account.unsent.sum();
            if (sent > 0 || account.used) {
                account.used = false;
                if (sent > 0) {
                    limits.addSpend(project, sent);
                    account.unsent.add(-sent);
                }
                read(project, account);
            }
        });
        return false;
    }

    private void read(UUID project, Account account) {
        account.standing = limits.of(project);
        account.readAt = System.nanoTime();
    }
}
