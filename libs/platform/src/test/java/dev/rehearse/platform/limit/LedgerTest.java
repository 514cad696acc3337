package dev.rehearse.platform.limit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.input.Document;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

@PropertyDefaults(tries = 100)
class LedgerTest {
    private static final double START = 1e9;
    private static final double LEASE = 15;

    private static dev.rehearse.models.Connection limits(String keys) {
        return dev.rehearse.models.Connection.read(
                Document.parse("c.yaml", ("{name: c, url: 'http://127.0.0.1', " + keys + "}").getBytes(UTF_8))
                        .root());
    }

    private static Ledger.Report wanting(int holder, int demand, int held) {
        return new Ledger.Report(new UUID(0, holder), demand, held, List.of(), 0, 0, 0);
    }

    @Property(seed = "1")
    void sharesAddUpAndNobodyWhoWantsMoreHasMuchLess(
            @ForAll @IntRange(min = 1, max = 60) int slots,
            @ForAll @Size(min = 1, max = 8) List<@IntRange(min = 1, max = 30) Integer> demands,
            @ForAll @IntRange(max = 9) int turn) {
        int[] shares = IntStream.range(0, demands.size())
                .map(whose -> FairShare.of(slots, demands, whose, turn))
                .toArray();

        assertThat(IntStream.of(shares).sum())
                .isBetween(
                        Math.min(slots, demands.stream().mapToInt(each -> each).sum()), slots);
        for (int whose = 0; whose < shares.length; whose++) {
            assertThat(shares[whose])
                    .isGreaterThanOrEqualTo(Math.min(
                            demands.get(whose), IntStream.of(shares).max().orElseThrow() - 1));
        }
    }

    @Property(seed = "2")
    void workersNeverHoldMoreThanTheLimitAndEachGetsATurn(
            @ForAll @IntRange(min = 1, max = 20) int limit, @ForAll Random random) {
        Ledger ledger = Ledger.empty();
        int[] granted = new int[5];
        int[] underWay = new int[5];
        Set<Integer> served = new HashSet<>();
        for (int step = 0; step < 1000; step++) {
            int worker = random.nextInt(5);
            Ledger.Turn turn = ledger.after(
                    wanting(worker, 30, Math.max(granted[worker], underWay[worker])),
                    limits("concurrency: " + limit),
                    START + step / 25.0,
                    LEASE);
            ledger = turn.ledger();
            underWay[worker] = Math.max(granted[worker], underWay[worker] - random.nextInt(limit + 1));
            assertThat(IntStream.of(underWay).sum()).isLessThanOrEqualTo(limit);
            granted[worker] = turn.slots();
            if (turn.slots() > 0) {
                served.add(worker);
            }
        }
        assertThat(served).hasSize(5);
    }

    @Test
    void aDeadWorkersSlotsAreFreeOnceItsLeaseHasEnded() {
        Ledger held = Ledger.empty()
                .after(wanting(1, 9, 0), limits("concurrency: 4"), START, LEASE)
                .ledger();

        assertThat(held.after(wanting(2, 9, 0), limits("concurrency: 4"), START + 14, LEASE)
                        .slots())
                .isZero();
        assertThat(held.after(wanting(2, 9, 0), limits("concurrency: 4"), START + 16, LEASE)
                        .slots())
                .isEqualTo(4);
    }

    @Property(seed = "3", tries = 20)
    void noMinuteHasMoreThanItsRequestsOrTokensAndLittleIsWasted(
            @ForAll @IntRange(min = 10, max = 3000) int perMinute, @ForAll boolean byTokens) {
        var limits = limits(byTokens ? "tokens_per_minute: " + 100 * perMinute : "requests_per_minute: " + perMinute);
        Ledger ledger = Ledger.empty();
        int[] sent = new int[900];
        for (int step = 0; step < sent.length; step++) {
            Ledger.Turn turn = ledger.after(
                    new Ledger.Report(new UUID(0, step % 3), 64, 0, Collections.nCopies(64, 100L), 0, 0, 0),
                    limits,
                    START + step / 5.0,
                    LEASE);
            ledger = turn.ledger();
            sent[step] = turn.admitted();
        }
        for (int from = 0; from + 300 <= sent.length; from++) {
            assertThat(Arrays.stream(sent, from, from + 300).sum())
                    .isBetween(perMinute * 3 / 4, perMinute + (byTokens ? 1 : 0));
        }
    }

    @Test
    void itEasesOffToWhatTheProviderTakesAndComesBack() {
        Ease ease = Ease.NONE;
        for (int second = 0; second < 20; second++) {
            int calls = ease.limitOf(500);
            ease = ease.after(calls, Math.max(0, calls - 20), 1000, 500, START + second);
        }
        assertThat(ease.limitOf(500)).isBetween(15, 30);

        for (int second = 20; second < 30; second++) {
            ease = ease.after(1000, 0, 1000, 500, START + second);
        }
        assertThat(ease.after(1000, 20, 1000, 500, START + 30).limit()).isNull();
    }
}
