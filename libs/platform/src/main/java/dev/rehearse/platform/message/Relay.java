package dev.rehearse.platform.message;

import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.outage.Loop;
import dev.rehearse.platform.outage.Unavailable;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** Moves the outbox's rows to Kafka. A row goes only once the broker has acknowledged it. */
@ApplicationScoped
public class Relay {
    private static final int ROWS_PER_SEND = 256;

    private final Database database;
    private final Emitter<ProducerRecord<String, byte[]>> kafka;
    private final Loop loop = new Loop("outbox", Duration.ofSeconds(1), this::sendSome);

    Relay(
            Database database,
            @Channel("outbox") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
                    Emitter<ProducerRecord<String, byte[]>> kafka) {
        this.database = database;
        this.kafka = kafka;
    }

    void start(@Observes StartupEvent event) {
        loop.start();
    }

    void stop(@Observes @Priority(20) ShutdownEvent event) throws InterruptedException {
        loop.stop();
    }

    void wake() {
        loop.wake();
    }

    private boolean sendSome() {
        return database.inLeasedTransaction(() -> {
            database.skipFlush();
            List<ProducerRecord<String, byte[]>> records = database.query(
                    """
                    delete from platform.outbox
                    where id = any(array(select id from platform.outbox order by id limit ? for update skip locked))
                    returning topic, key, message""",
                    row -> new ProducerRecord<>(row.getString(1), row.getString(2), row.getBytes(3)),
                    ROWS_PER_SEND);
            awaitKafka(CompletableFuture.allOf(records.stream()
                            .map(record -> kafka.send(record).toCompletableFuture())
                            .toArray(CompletableFuture[]::new))
                    .orTimeout(30, TimeUnit.SECONDS));
            return records.size() == ROWS_PER_SEND;
        });
    }

    /** It keeps the transaction busy meanwhile, or PostgreSQL would take a slow broker for a frozen process. */
    private void awaitKafka(CompletableFuture<?> sent) {
        try {
            while (!sent.thenApply(done -> true)
                    .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                    .join()) {
                database.query("select", row -> true);
            }
        } catch (CompletionException e) {
            throw new Unavailable("Kafka", e);
        }
    }
}
