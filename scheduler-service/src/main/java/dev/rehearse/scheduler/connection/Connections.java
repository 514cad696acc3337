package dev.rehearse.scheduler.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.input.Document;
import dev.rehearse.models.Connection;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.access.Keyring;
import dev.rehearse.platform.access.SealedColumn;
import dev.rehearse.platform.access.Sealer;
import dev.rehearse.platform.access.Secrets;
import dev.rehearse.platform.db.Database;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a connection by name: the project's own, then the one that came with the batch, then the platform's. */
@Singleton
@Startup
public class Connections {
    static final UUID NO_BATCH = new UUID(0, 0);
    private static final SealedColumn SECRETS = new SealedColumn(
            SealedColumn.Purpose.CONNECTIONS,
            "scheduler.connections",
            "sealed_secret",
            "project || url",
            "'connection ' || name || ' of ' || (select name from scheduler.projects where id = project)");

    private final Database database;
    private final Sealer sealer;
    private final List<Connection> shared;

    Connections(Database database, Settings settings, Keyring keyring) {
        this.database = database;
        this.sealer = keyring.guard(SECRETS).orElseThrow(() -> Secrets.weak("REHEARSE_ENCRYPTION_KEY"));
        this.shared = Document.parse(
                        "REHEARSE_SHARED_CONNECTIONS.json",
                        settings.sharedConnections().orElse("[]").getBytes(UTF_8))
                .root()
                .list(Connection::read);
    }

    public static String howToAdd(String name) {
        return "Add it with: rehearse connection add " + name + " --url URL --key-env VAR";
    }

    /** Replaces one of the same name whole, so that a secret never follows a change of URL. */
    public void save(UUID project, @Nullable UUID batch, Connection connection) {
        database.update(
                """
                insert into scheduler.connections values (gen_random_uuid(), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::int, ?, ?::int, ?::int)
                on conflict (project, name, batch) do update
                set kind = excluded.kind, url = excluded.url, sealed_secret = excluded.sealed_secret, concurrency = excluded.concurrency,
                    api = excluded.api, stream = excluded.stream, context = excluded.context, secret_header = excluded.secret_header,
                    requests_per_minute = excluded.requests_per_minute, tokens_per_minute = excluded.tokens_per_minute""",
                project,
                batch,
                connection.name(),
                connection.kind().name(),
                connection.url(),
                connection.secret() == null ? null : sealer.seal(connection.secret(), project + connection.url()),
                connection.concurrency(),
                connection.api().name(),
                connection.stream(),
                connection.context(),
                connection.secretHeader(),
                connection.requestsPerMinute(),
                connection.tokensPerMinute());
    }

    public Optional<Connection> find(UUID project, UUID batch, String name) {
        Optional<StoredConnection> stored = StoredConnection.find(
                        "project = ?1 and name = ?2 and (batch is null or batch = ?3) order by batch nulls first",
                        project,
                        name,
                        batch)
                .firstResultOptional();
        return stored.isPresent()
                ? open(stored.get())
                : shared.stream()
                        .filter(connection -> connection.name().equals(name))
                        .findFirst();
    }

    /** By name, all that a batch with these connections of its own could call. */
    public SortedMap<String, ConnectionView> available(UUID project, List<Connection> ofBatch) {
        SortedMap<String, ConnectionView> views = new TreeMap<>();
        Stream.concat(shared.stream(), ofBatch.stream())
                .forEach(connection -> views.put(connection.name(), ConnectionView.of(connection, false)));
        for (StoredConnection stored :
                StoredConnection.<StoredConnection>list("project = ?1 and batch is null", project)) {
            // A view shows only whether there is a secret, so it can stay sealed.
            views.put(stored.name, ConnectionView.of(stored.with(stored.sealedSecret), true));
        }
        return views;
    }

    private Optional<Connection> open(StoredConnection stored) {
        return stored.sealedSecret == null
                ? Optional.of(stored.with(null))
                : sealer.open(stored.sealedSecret, stored.project + stored.url).map(stored::with);
    }
}
