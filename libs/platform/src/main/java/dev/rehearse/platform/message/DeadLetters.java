package dev.rehearse.platform.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Problem;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The messages that {@link Intake} set aside. */
@Singleton
public class DeadLetters {
    private static final int MAX_KEY_LENGTH = 1000;
    private static final String COLUMNS = "id, topic, key, octet_length(message), cause, received_at";

    /**
     * @param runs those that were given an error in its place, unless they had a result
     * @param message only where one letter is asked for
     */
    public record DeadLetter(
            long id,
            String topic,
            String key,
            @Nullable Span runs,
            int bytes,
            String cause,
            Instant receivedAt,
            @Nullable String message) {}

    private final Database database;
    private final Outbox outbox;

    DeadLetters(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    public long count() {
        return database.query("select count(*) from platform.dead_letters", row -> row.getLong(1))
                .getFirst();
    }

    /** Oldest first. */
    public List<DeadLetter> list(int first, int last) {
        return database.query(
                "select " + COLUMNS + " from platform.dead_letters order by id offset ? limit ?",
                row -> read(row, null),
                first,
                last - first + 1);
    }

    public Optional<DeadLetter> find(long id) {
        return database
                .query(
                        "select " + COLUMNS + ", message from platform.dead_letters where id = ?",
                        row -> read(row, new String(row.getBytes(7), UTF_8)),
                        id)
                .stream()
                .findFirst();
    }

    /** Moves it back to its topic, byte for byte. Every service that reads the topic gets it again. */
    public Optional<DeadLetter> replay(long id) {
        record Taken(DeadLetter letter, byte[] body) {}
        return database.inTransaction(() -> {
            Optional<Taken> taken = database
                    .query(
                            "delete from platform.dead_letters where id = ? returning " + COLUMNS + ", message",
                            row -> new Taken(read(row, null), row.getBytes(7)),
                            id)
                    .stream()
                    .findFirst();
            taken.ifPresent(each -> send(each.letter(), each.body()));
            return taken.map(Taken::letter);
        });
    }

    public boolean drop(long id) {
        return database.update("delete from platform.dead_letters where id = ?", id) > 0;
    }

    private void send(DeadLetter letter, byte[] body) {
        if (body.length > Outbox.MAX_BODY_BYTES || letter.key().length() > MAX_KEY_LENGTH) {
            throw new Problem(409, "It is larger than any message that Rehearse sends, and would hold up the outbox.");
        }
        outbox.add(List.of(new Outbox.Letter(new UUID(0, 0), letter.topic(), letter.key(), body)));
    }

    private static DeadLetter read(ResultSet row, @Nullable String message) throws SQLException {
        String key = new String(row.getBytes(3), UTF_8).replace('\0', ' ');
        return new DeadLetter(
                row.getLong(1),
                row.getString(2),
                key,
                Span.parse(key).orElse(null),
                row.getInt(4),
                row.getString(5),
                row.getTimestamp(6).toInstant(),
                message);
    }
}
