package dev.rehearse.simulation.sandbox.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class QueueApiTest {

    private final Backend shop = new Backend("{log: [], orders: {A-1: {status: open}}}", """
            routes:
              POST /api/orders/{id}/pay:
                patch: "{'orders': {args.id: {'status': 'paying'}}}"
                publish: {payments: "{'id': args.id}", mail: "args.quiet ? dyn(null) : dyn(args.id)"}
            queues:
              mail:
              payments:
                consumer:
                  after: 20ms
                  fails: {when: "state.orders[args.id].status != 'paying'", error: Not being paid.}
                  patch: "{'orders': {args.id: {'status': 'paid'}}}"
              first: {consumer: {after: 1h, patch: "{'log': state.log + ['first']}", publish: {third: args}}}
              second: {consumer: {after: 2h, patch: "{'log': state.log + ['second']}"}}
              third: {consumer: {after: 90m, patch: "{'log': state.log + ['third']}"}}
              wrong: {consumer: {patch: state.log}}
            """);

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void aReceivedMessageIsHiddenUntilItIsAcknowledged() {
        shop.ask("POST /queues/mail", "{to: Ann}").is(202, "{id: 1}");
        shop.ask("POST /queues/mail/receive").is(200, "[{id: 1, receipt: 1-1, deliveries: 1, body: {to: Ann}}]");
        shop.ask("POST /queues/mail/receive").is(200, "[]");
        shop.ask("GET /queues/mail").is(200, "{waiting: 0, in_flight: 1, done: 0}");
        assertThat(shop.ask("DELETE /queues/mail/1-1").status()).isEqualTo(204);
        shop.ask("GET /queues/mail").is(200, "{waiting: 0, in_flight: 0, done: 1}");

        assertThat(shop.mock.calls())
                .as("all but the empty poll")
                .hasSize(5)
                .allMatch(call -> "mail".equals(call.operation()));
    }

    @Test
    void aMessageComesAgainWithANewReceipt() {
        shop.ask("POST /queues/mail", "hello");
        shop.ask("POST /queues/mail/receive?visibility=20ms");

        shop.ask("POST /queues/mail/receive?wait=20s").is(200, "[{id: 1, receipt: 1-2, deliveries: 2, body: hello}]");
        shop.ask("DELETE /queues/mail/1-1").refuses(404, "delivered again");
    }

    @Test
    void aLongPollEndsWithAMessageOrWithTheRun() throws Exception {
        FutureTask<Backend.Answer> first = waitingPoll();
        shop.ask("POST /queues/mail", "hello");
        assertThat(first.get().body()).hasSize(1);

        FutureTask<Backend.Answer> second = waitingPoll();
        shop.close();
        second.get().is(200, "[]");
    }

    private FutureTask<Backend.Answer> waitingPoll() throws InterruptedException {
        FutureTask<Backend.Answer> poll = new FutureTask<>(() -> shop.ask("POST /queues/mail/receive?wait=20s"));
        Thread thread = Thread.ofPlatform().start(poll);
        waitUntil(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return poll;
    }

    @Test
    void aConsumerCompletesAFlowByItself() throws InterruptedException {
        assertThat(shop.ask("POST /api/orders/A-1/pay", "{quiet: true}").status())
                .isEqualTo(204);

        waitUntil(() -> shop.world.state().at("/orders/A-1/status").asText().equals("paid"));
        shop.ask("POST /queues/mail/receive").is(200, "[]");
    }

    @Test
    void aRouteThatFailsPublishesNothing() {
        shop.ask("POST /api/orders/A-1/pay").refuses(400, "'quiet' was not found");

        shop.ask("GET /queues/payments").is(200, "{waiting: 0, in_flight: 0, done: 0}");
        assertThat(shop.world.state()).isSameAs(shop.world.firstState());
    }

    @Test
    void settlingGivesTheOrderThatWaitingWould() {
        shop.ask("POST /queues/second", "{}");
        shop.ask("POST /queues/first", "{}");
        shop.ask("GET /api/log").is(200, "[]");

        shop.mock.settle();

        shop.ask("GET /api/log").is(200, "[first, second, third]");
    }

    @Test
    void aRefusedMessageIsNotedAndABrokenConsumerBreaksTheRun() {
        shop.ask("POST /queues/payments", "{id: A-1}");
        shop.mock.settle();
        assertThat(shop.world.notes()).containsExactly("the consumer of payments dropped a message: Not being paid.");
        assertThat(shop.mock.broken()).isEmpty();

        shop.ask("POST /queues/wrong", "{}");
        shop.mock.settle();
        assertThat(shop.mock.broken().orElseThrow()).contains("the patch of the consumer of wrong must give a map");
    }

    @Test
    void refusesWhatItCannotDo() {
        shop.ask("POST /queues/mial", "{}").refuses(404, "Did you mean 'mail'?");
        shop.ask("POST /queues/payments/receive").refuses(409, "has a consumer");
        shop.ask("GET /queues/mail/receive").refuses(405, "takes POST");
        shop.ask("POST /queues/mail/receive?wait=5").refuses(400, "must be a duration");
        shop.ask("POST /queues/mail/receive?wait=1h").refuses(400, "at most 20s");
        shop.ask("POST /queues/mail/receive?timeout=1s").refuses(400, "not 'timeout'");
        String large = '"' + "x".repeat(1_000_000) + '"';
        assertThat(IntStream.range(0, 9)
                        .map(each -> shop.raw("POST /queues/mail", large).status())
                        .distinct())
                .containsExactly(202, 507);
    }

    @Property(seed = "1", tries = 20)
    void concurrentReceiversLoseNoMessageAndAcknowledgeNoneTwice(
            @ForAll @IntRange(min = 1, max = 40) int messages,
            @ForAll @IntRange(min = 2, max = 5) int receivers,
            @ForAll long seed)
            throws Exception {
        Collection<Integer> acknowledged = new ConcurrentLinkedQueue<>();
        try (Backend backend = new Backend("{}", "queues: {work: {visibility: 5ms}}");
                ExecutorService threads = Executors.newFixedThreadPool(receivers + 1)) {
            List<Callable<Object>> work = new ArrayList<>();
            work.add(Executors.callable(
                    () -> IntStream.range(0, messages).forEach(body -> backend.raw("POST /queues/work", "" + body))));
            for (int receiver = 0; receiver < receivers; receiver++) {
                Random random = new Random(seed + receiver);
                work.add(Executors.callable(() -> {
                    while (acknowledged.size() < messages) {
                        for (JsonNode message : backend.ask("POST /queues/work/receive?wait=5ms&max=3")
                                .body()) {
                            // Some are dropped, and some acknowledged twice.
                            for (int tries = random.nextInt(3); tries > 0; tries--) {
                                if (backend.ask("DELETE /queues/work/"
                                                        + message.get("receipt").asText())
                                                .status()
                                        == 204) {
                                    acknowledged.add(message.get("body").asInt());
                                }
                            }
                        }
                        assertThat(Thread.interrupted()).isFalse();
                    }
                }));
            }
            for (var result : threads.invokeAll(work, 1, TimeUnit.MINUTES)) {
                result.get();
            }

            assertThat(acknowledged)
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, messages).boxed().toList());
            backend.ask("GET /queues/work").is(200, "{waiting: 0, in_flight: 0, done: " + messages + "}");
        }
    }

    private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }
}
