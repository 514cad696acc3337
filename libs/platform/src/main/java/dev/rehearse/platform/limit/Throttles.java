package dev.rehearse.platform.limit;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.models.Connection;
import dev.rehearse.models.Throttle;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.db.Database;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps connections' limits over all processes, through a row of PostgreSQL for each. Only its own thread talks to the database. */
@Singleton
public class Throttles {
    private static final Duration SYNC_PERIOD = Duration.ofMillis(200);

    private record Stored(Ledger ledger, double now) {}

    private final Database database;
    private final Settings settings;
    private final Set<SharedThrottle> inUse = ConcurrentHashMap.newKeySet();
    private final Loop loop = new Loop("throttles", SYNC_PERIOD, this::syncAll);

    Throttles(Database database, Settings settings) {
        this.database = database;
        this.settings = settings;
    }

    public Throttle of(Connection connection) {
        return new SharedThrottle(connection, asking -> {
            inUse.add(asking);
            loop.wake();
        });
    }

    void start(@Observes @Priority(Migrations.PRIORITY + 2) StartupEvent event) {
        loop.start();
    }

    /** After the workers have drained, so that the others need not wait for a lease to end. */
    void stop(@Observes @Priority(12) ShutdownEvent event) throws InterruptedException {
        loop.stop();
        try {
            inUse.forEach(throttle -> sync(throttle, true));
        } catch (Unavailable e) {
            Outages.note(e);
        }
    }

    private boolean syncAll() {
        boolean again = false;
        for (SharedThrottle throttle : List.copyOf(inUse)) {
            // Removed first, so that a call which comes meanwhile puts it back.
            inUse.remove(throttle);
            boolean leaving = throttle.retire();
            if (!leaving) {
                inUse.add(throttle);
            }
            again |= sync(throttle, leaving);
        }
        return again;
    }

    private boolean sync(SharedThrottle throttle, boolean leaving) {
        return throttle.sync(
                news -> report(throttle.connection, news), settings.lease().dividedBy(2), leaving);
    }

    private Ledger.Turn report(Connection connection, Ledger.Report news) {
        // Equal connections of several projects call one account, and so share its limits.
        String name = Hashes.sha256(Json.bytes(List.of(settings.serviceKey(), connection)));
        return database.inTransaction(() -> {
            Stored stored = lock(name).orElseGet(() -> create(name));
            Ledger.Turn turn = stored.ledger()
                    .after(news, connection, stored.now(), settings.lease().toMillis() / 1000.0);
            database.update(
                    "update platform.throttles set ledger = ?, used_at = now() where name = ?",
                    Json.text(turn.ledger()),
                    name);
            return turn;
        });
    }

    /** A process that freezes with the lock would otherwise stop the connection's calls for a minute. */
    private Optional<Stored> lock(String name) {
        return database
                .query("""
                        select ledger, extract(epoch from clock_timestamp()), set_config('idle_in_transaction_session_timeout', '2s', true)
                        from (select ledger from platform.throttles where name = ? for update) as locked""", row -> new Stored(Json.read(row.getString(1), Ledger.class), row.getDouble(2)), name)
                .stream()
                .findFirst();
    }

    private Stored create(String name) {
        database.update("delete from platform.throttles where used_at < now() - interval '1 day'");
        database.update(
                "insert into platform.throttles values (?, ?, now()) on conflict do nothing",
                name,
                Json.text(Ledger.empty()));
        return lock(name).orElseThrow();
    }
}
