package dev.rehearse.platform.message;

import dev.rehearse.core.json.Json;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.db.Database;
import jakarta.inject.Singleton;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.UUID;

/** Messages are stored in the transaction that caused them, and sent to Kafka at least once after it commits. */
@Singleton
public class Outbox {

    /** Under Kafka's default limit of 1 MB. A record over that would hold up every one behind it. */
    static final int MAX_BODY_BYTES = 900_000;

    /** A message ready to store, so that many threads can share the work of encoding. */
    public record Letter(UUID project, String topic, String key, byte[] body) {
        public static Letter of(Message message) {
            Topics.Address address = Topics.of(message);
            return new Letter(address.project(), address.topic(), address.key(), Json.bytes(message));
        }
    }

    private final Database database;
    private final TransactionSynchronizationRegistry transactions;
    private final Relay relay;
    private final Blobs blobs;

    Outbox(Database database, TransactionSynchronizationRegistry transactions, Relay relay, Blobs blobs) {
        this.blobs = blobs;
        this.database = database;
        this.transactions = transactions;
        this.relay = relay;
    }

    /** Within a transaction. */
    public void add(Message message) {
        add(List.of(Letter.of(message)));
    }

    /** Within a transaction. */
    public void add(List<Letter> letters) {
        database.update(
                "insert into platform.outbox (topic, key, message) select * from unnest(?, ?, ?)",
                Database.column(letters, Letter::topic, String[]::new),
                Database.column(letters, Letter::key, String[]::new),
                Database.column(letters, this::sendable, byte[][]::new));
        transactions.registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {}

            @Override
            public void afterCompletion(int status) {
                relay.wake();
            }
        });
    }

    private byte[] sendable(Letter letter) {
        if (letter.body().length <= MAX_BODY_BYTES) {
            return letter.body();
        }
        UUID project = letter.project();
        // A verdict's copy goes with its run.
        String blob = switch (Json.read(letter.body(), Message.class)) {
            case Message.RunJudged judged ->
                blobs.put(
                        project, letter.body(), UUID.fromString(judged.result().id()));
            case Message.RunEvaluated run ->
                blobs.put(
                        project,
                        letter.body(),
                        UUID.fromString(run.verdict().result().id()));
            default -> blobs.put(project, letter.body());
        };
        return Json.bytes(new Message.Oversized(project, blob));
    }
}
