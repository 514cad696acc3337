package dev.rehearse.platform.access;

import dev.rehearse.core.text.Words;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.outage.Loop;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.outage.Unavailable;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The encryption key and the old ones. What an old key sealed is sealed again, but only while all the replicas that seal
 * the same secrets have the same current key, so that the two halves of a rolling deployment never undo each other.
 */
@Singleton
public class Keyring {
    private static final Duration PERIOD = Duration.ofSeconds(5);

    private record Guarded(UUID replica, SealedColumn column, Optional<Sealer> sealer) {}

    private record Row(UUID id, String sealed, String context, String name) {}

    private final Database database;
    private final KeyHolders holders;
    private final Settings settings;
    private final List<Guarded> guarded = new CopyOnWriteArrayList<>();
    private final Loop loop = new Loop("resealing", PERIOD, this::resealAll);

    Keyring(Database database, KeyHolders holders, Settings settings) {
        this.database = database;
        this.holders = holders;
        this.settings = settings;
    }

    /** For a bean that is made at start. Empty if this process has no encryption key. */
    public Optional<Sealer> guard(SealedColumn column) {
        List<String> old = settings.oldEncryptionKeys().orElse(List.of()).stream()
                .map(key -> Secrets.strong(Optional.of(key.strip()), "each of REHEARSE_OLD_ENCRYPTION_KEYS"))
                .toList();
        Optional<Sealer> sealer = settings.encryptionKey()
                .map(key -> new Sealer(
                        Secrets.strong(Optional.of(key), "REHEARSE_ENCRYPTION_KEY"),
                        old,
                        Words.name(column.purpose())));
        guarded.add(new Guarded(UUID.randomUUID(), column, sealer));
        return sealer;
    }

    /** After the beans that guard, and before any request, so that a replica is on record before it seals. */
    void start(@Observes @Priority(3000) StartupEvent event) {
        guarded.forEach(each -> report(each, KeyHolders.Census.NOT_TAKEN));
        loop.start();
    }

    void stop(@Observes @Priority(10) ShutdownEvent event) throws InterruptedException {
        loop.stop();
        try {
            guarded.forEach(each -> holders.leave(each.replica()));
        } catch (Unavailable outage) {
            Outages.note(outage);
        }
    }

    private boolean resealAll() {
        guarded.forEach(each -> report(each, reseal(each)));
        return false;
    }

    private KeyHolders.Census reseal(Guarded each) {
        SealedColumn column = each.column();
        boolean agreed = holders.allHave(column.purpose(), fingerprint());
        int current = 0;
        int old = 0;
        List<String> unreadable = new ArrayList<>();
        for (Row row : rows(column)) {
            Optional<Sealer.Opened> opened = each.sealer().flatMap(key -> key.inspect(row.sealed(), row.context()));
            if (opened.isEmpty()) {
                unreadable.add(row.name());
            } else if (!opened.get().byOldKey()
                    || (agreed
                            && replace(
                                    column,
                                    row,
                                    each.sealer()
                                            .orElseThrow()
                                            .seal(opened.get().text(), row.context())))) {
                current++;
            } else {
                old++;
            }
        }
        return new KeyHolders.Census(current, old, unreadable, agreed && old == 0);
    }

    private List<Row> rows(SealedColumn column) {
        return database.query(
                "select id, %1$s, %2$s, %3$s from %4$s where %1$s is not null order by 4"
                        .formatted(column.column(), column.context(), column.name(), column.table()),
                row -> new Row(row.getObject(1, UUID.class), row.getString(2), row.getString(3), row.getString(4)));
    }

    /** Unless someone has changed the secret since it was read. */
    private boolean replace(SealedColumn column, Row row, String sealed) {
        return database.update(
                        "update %1$s set %2$s = ? where id = ? and %2$s = ?".formatted(column.table(), column.column()),
                        sealed,
                        row.id(),
                        row.sealed())
                > 0;
    }

    private void report(Guarded each, KeyHolders.Census census) {
        holders.report(each.replica(), each.column().purpose(), fingerprint(), census, PERIOD.multipliedBy(6));
    }

    private String fingerprint() {
        return settings.encryptionKey()
                .map(key -> Secrets.hash("fingerprint\n" + key).substring(0, 8))
                .orElse("none");
    }
}
