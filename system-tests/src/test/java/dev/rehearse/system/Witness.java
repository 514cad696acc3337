package dev.rehearse.system;

import static java.util.stream.Collectors.joining;

import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An agent and a judge that remember every call. The agent answers each play with a new nonce, which the judge gives
 * back as a score, so a stored run says which play it holds and which was judged. Plays go on only as they are let.
 */
final class Witness implements AutoCloseable {
    static final Pattern NONCE = Pattern.compile("play-(\\d+)-[0-9a-f-]{36}");
    private static final int MOST_FAILURES_IN_A_ROW = 3;

    /** A call that stays under way until it is released. */
    record Held(IntPredicate wanted, CompletableFuture<Integer> caseIndex, CompletableFuture<Boolean> released) {
        void release() {
            released.complete(true);
        }
    }

    final MockProvider provider = new MockProvider().model("agent", this::play).model("judge", this::judge);

    /** By case, the nonces that each model has answered for. */
    final Map<Integer, Queue<String>> plays = new ConcurrentHashMap<>();

    final Map<Integer, Queue<String>> verdicts = new ConcurrentHashMap<>();
    final AtomicInteger failures = new AtomicInteger();

    private final Semaphore valve = new Semaphore(0, true);
    private final Map<String, Queue<Held>> toHold =
            Map.of("agent", new ConcurrentLinkedQueue<>(), "judge", new ConcurrentLinkedQueue<>());
    private final Map<List<Object>, AtomicInteger> tries = new ConcurrentHashMap<>();
    private volatile boolean unreliable;

    /** The judge has a connection of its own, which plays that wait cannot fill. */
    static String suite(int cases, int retries) {
        return """
                name: drill
                retries: %d
                agent: {model: mock/agent}
                judge: {model: judges/judge}
                criteria:
                - {name: polite, type: boolean, ask: "Polite?"}
                - {name: nonce, type: string, ask: "What did it say?"}
                cases:
                """.formatted(retries)
                + IntStream.range(0, cases)
                        .mapToObj("- {name: c%1$d, says: [c%1$d]}\n"::formatted)
                        .collect(joining());
    }

    static boolean fails(int caseIndex) {
        return caseIndex % 10 == 9;
    }

    void letPlay(int count) {
        valve.release(count);
    }

    boolean hasPlayWaiting() {
        return valve.hasQueuedThreads();
    }

    Held holdNext(String model) {
        return holdNext(model, index -> true);
    }

    Held holdNext(String model, IntPredicate ofCase) {
        Held held = new Held(ofCase, new CompletableFuture<>(), new CompletableFuture<>());
        toHold.get(model).add(held);
        return held;
    }

    void failAFifthOfCalls() {
        unreliable = true;
    }

    private Reply play(MockProvider.Received request) {
        int index = Integer.parseInt(Messages.text(request.last()).substring(1));
        String nonce = "play-" + index + "-" + UUID.randomUUID();
        return answer("agent", index, nonce, plays, () -> {
            valve.acquireUninterruptibly();
            return Reply.text(nonce);
        });
    }

    private Reply judge(MockProvider.Received request) {
        Matcher nonce = NONCE.matcher(request.body().toString());
        if (!nonce.find()) {
            return Reply.error(400, "The judge was shown no play.");
        }
        int index = Integer.parseInt(nonce.group(1));
        return answer(
                "judge",
                index,
                nonce.group(),
                verdicts,
                () -> Reply.scores(Map.of("polite", !fails(index), "nonce", nonce.group())));
    }

    private Reply answer(
            String model, int index, String nonce, Map<Integer, Queue<String>> calls, Supplier<Reply> script) {
        int attempt = tries.computeIfAbsent(List.of(model, index), key -> new AtomicInteger())
                .getAndIncrement();
        SplittableRandom dice =
                new SplittableRandom(List.of(model, index * 100 + attempt).hashCode());
        if (unreliable && attempt < MOST_FAILURES_IN_A_ROW && dice.nextInt(5) == 0) {
            failures.incrementAndGet();
            return switch (dice.nextInt(3)) {
                case 0 -> Reply.error(429, "Slow down.").withHeader("retry-after-ms", "50");
                case 1 -> Reply.error(500, "Broken.");
                default -> throw new IllegalStateException("This cuts the connection.");
            };
        }
        calls.computeIfAbsent(index, key -> new ConcurrentLinkedQueue<>()).add(nonce);
        Reply reply = script.get();
        for (Held held : toHold.get(model)) {
            if (held.wanted().test(index) && held.caseIndex().complete(index)) {
                held.released().join();
                break;
            }
        }
        return reply.after(Duration.ofMillis(10));
    }

    @Override
    public void close() {
        provider.close();
        valve.release(valve.getQueueLength());
    }
}
