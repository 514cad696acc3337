package dev.rehearse.platform.access;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rehearse.core.json.Json;
import dev.rehearse.platform.db.Database;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** What the live replicas that keep secrets say of their encryption keys. */
@Singleton
public class KeyHolders {
    /**
     * How one replica found the secrets.
     *
     * @param current how many its current key sealed, as {@code old} counts those of its old keys
     * @param unreadable the names of those that none of its keys opens
     * @param settled whether none was left under an old key, at a time when no replica had another current key
     */
    public record Census(int current, int old, List<String> unreadable, boolean settled) {
        static final Census NOT_TAKEN = new Census(0, 0, List.of(), false);
    }

    /** @param key the fingerprint of the key that it seals with */
    public record Replica(
            SealedColumn.Purpose secrets,
            String key,
            @JsonUnwrapped Census census) {}

    /** @param oldKeysNeeded also true while that is not known */
    public record Standing(boolean oldKeysNeeded, List<Replica> replicas) {}

    private final Database database;

    KeyHolders(Database database) {
        this.database = database;
    }

    public Standing standing() {
        List<Replica> replicas = database.query(
                "select purpose, key, census from platform.key_holders where expires_at > now() order by purpose, key",
                row -> new Replica(
                        SealedColumn.Purpose.valueOf(row.getString(1)),
                        row.getString(2),
                        Json.read(row.getString(3), Census.class)));
        boolean allHeard =
                replicas.stream().map(Replica::secrets).distinct().count() == SealedColumn.Purpose.values().length;
        return new Standing(
                !allHeard
                        || !replicas.stream()
                                .allMatch(replica -> replica.census().settled()),
                replicas);
    }

    boolean allHave(SealedColumn.Purpose purpose, String key) {
        return database.query(
                        "select from platform.key_holders where purpose = ? and key <> ? and expires_at > now()",
                        row -> true,
                        purpose.name(),
                        key)
                .isEmpty();
    }

    void report(UUID replica, SealedColumn.Purpose purpose, String key, Census census, Duration validity) {
        database.update("delete from platform.key_holders where expires_at < now()");
        database.update("""
                insert into platform.key_holders values (?, ?, ?, ?, now() + ? * interval '1 second')
                on conflict (id) do update set census = excluded.census, expires_at = excluded.expires_at""", replica, purpose.name(), key, Json.text(census), validity.toSeconds());
    }

    void leave(UUID replica) {
        database.update("delete from platform.key_holders where id = ?", replica);
    }
}
