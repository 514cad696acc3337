package dev.rehearse.system;

import dev.rehearse.standalone.LocalKafka;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** The standalone's Kafka as a process of its own, which can be killed and comes back at the same address. */
final class Broker {
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"test\" password=\"%1$s\" user_test=\"%1$s\";"
                    .formatted(Cluster.KEY);

    private final Shell shell;
    private final String address = "127.0.0.1:" + Shell.freePort();
    private final String controller = "127.0.0.1:" + Shell.freePort();
    private Process process;

    Broker(Shell shell) throws IOException {
        this.shell = shell;
    }

    Map<String, Object> clientSettings() {
        return Map.of(
                "bootstrap.servers",
                address,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN);
    }

    /** Clients wait for it by themselves. */
    void start() throws IOException {
        process = shell.java(List.of(
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Broker.class.getName(),
                        shell.folder.resolve("kafka").toString(),
                        address,
                        controller))
                .process();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void send(List<ProducerRecord<String, byte[]>> records) throws Exception {
        try (KafkaProducer<String, byte[]> producer =
                new KafkaProducer<>(clientSettings(), new StringSerializer(), new ByteArraySerializer())) {
            for (ProducerRecord<String, byte[]> record : records) {
                producer.send(record).get();
            }
        }
    }

    Set<String> topics() throws Exception {
        try (Admin admin = Admin.create(clientSettings())) {
            return admin.listTopics().names().get();
        }
    }

    boolean isAllReadBy(String group) throws Exception {
        try (Admin admin = Admin.create(clientSettings())) {
            Map<TopicPartition, OffsetAndMetadata> read = admin.listConsumerGroupOffsets(group)
                    .partitionsToOffsetAndMetadata()
                    .get();
            return admin
                    .listOffsets(read.keySet().stream()
                            .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest())))
                    .all()
                    .get()
                    .entrySet()
                    .stream()
                    .allMatch(end ->
                            end.getValue().offset() == read.get(end.getKey()).offset());
        }
    }

    /** How many of the group's members have partitions to read. */
    long readers(String group) throws Exception {
        try (Admin admin = Admin.create(clientSettings())) {
            return admin.describeConsumerGroups(List.of(group)).all().get().get(group).members().stream()
                    .filter(member -> !member.assignment().topicPartitions().isEmpty())
                    .count();
        }
    }

    /** @param arguments the data folder, the broker's address and the controller's */
    public static void main(String[] arguments) throws Exception {
        String data = arguments[0];
        if (Files.notExists(Path.of(data))) {
            new Formatter()
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .addDirectory(data)
                    .setMetadataLogDirectory(data)
                    .run();
        }
        Properties settings = new Properties();
        try (InputStream fixed = LocalKafka.class.getResourceAsStream("broker.properties")) {
            settings.load(fixed);
        }
        settings.putAll(Map.of(
                "log.dirs",
                data,
                "listeners",
                "BROKER://" + arguments[1] + ",CONTROLLER://" + arguments[2],
                "controller.quorum.voters",
                "1@" + arguments[2],
                "listener.name.broker.plain.sasl.jaas.config",
                LOGIN,
                "listener.name.controller.plain.sasl.jaas.config",
                LOGIN,
                "group.min.session.timeout.ms",
                "1000"));
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        server.awaitShutdown();
    }
}
