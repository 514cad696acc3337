package dev.rehearse.platform.message;

import dev.rehearse.core.text.Durations;
import dev.rehearse.platform.db.Database;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Sends a message the way that all go, through the outbox, and reads it back from Kafka. */
@Singleton
public class RoundTrip {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** One of the two is there. */
    public record Outcome(@Nullable Long millis, @Nullable String problem) {}

    private final Database database;
    private final Outbox outbox;
    private final Map<String, Object> config;

    RoundTrip(Database database, Outbox outbox, @Identifier("default-kafka-broker") Map<String, Object> kafka) {
        this.database = database;
        this.outbox = outbox;
        this.config = new HashMap<>(kafka);
        config.keySet().retainAll(ConsumerConfig.configNames());
        config.keySet().removeIf(name -> name.startsWith("group."));
        config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    }

    public Outcome take() {
        Outbox.Letter ping = Outbox.Letter.of(new Message.Ping(UUID.randomUUID()));
        try (KafkaConsumer<byte[], byte[]> reader =
                new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = reader.partitionsFor(ping.topic()).stream()
                    .map(each -> new TopicPartition(each.topic(), each.partition()))
                    .toList();
            reader.assign(partitions);
            reader.endOffsets(partitions).forEach(reader::seek);
            long start = System.nanoTime();
            database.transact(() -> outbox.add(List.of(ping)));
            while (System.nanoTime() - start < PATIENCE.toNanos()) {
                for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(100))) {
                    if (Arrays.equals(record.value(), ping.body())) {
                        return new Outcome(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start), null);
                    }
                }
            }
            return new Outcome(null, "a message did not come back within " + Durations.format(PATIENCE));
        } catch (KafkaException e) {
            return new Outcome(null, e.toString());
        }
    }
}
