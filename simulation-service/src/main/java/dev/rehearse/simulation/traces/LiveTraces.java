package dev.rehearse.simulation.traces;

import dev.rehearse.core.suite.HttpCall;
import dev.rehearse.core.text.Durations;
import dev.rehearse.core.traces.TraceSpan;
import dev.rehearse.core.traces.TracedTurns;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.outage.Coalescer;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.telemetry.TraceIds;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** The traces of runs that are being played. Runs can be interrupted, so other threads do their SQL. */
@Singleton
public class LiveTraces {

    private static final Duration LOOK_EVERY = Duration.ofMillis(100);
    private static final SecureRandom RANDOM = new SecureRandom();

    public record Seen(TracedTurns turns, Optional<String> blindness) {}

    private record Key(UUID project, String id) {}

    private record Progress(int version, boolean incomplete) {}

    private final Database database;
    private final Coalescer<Key, Progress> progress = new Coalescer<>("live-trace-progress", this::progress);
    private final Coalescer<Key, List<TraceSpan>> spans = new Coalescer<>("live-trace-spans", this::spans);

    LiveTraces(Database database) {
        this.database = database;
    }

    static boolean isLive(String traceId) {
        return traceId.startsWith(TraceIds.MARK);
    }

    public Trace begin(UUID project) {
        return new Trace(new Key(project, TraceIds.MARK + randomHex(9)));
    }

    /** One attempt at one run. */
    public final class Trace {
        private final Key key;
        private final List<String> turns = new ArrayList<>();

        private Trace(Key key) {
            this.key = key;
        }

        /** The traceparent header for the next turn. */
        public String nextTurn() {
            turns.add(randomHex(8));
            return "00-" + key.id() + "-" + turns.getLast() + "-01";
        }

        /** Waits until the spans have no gap and have stopped coming, or until patience runs out. */
        public Seen await(HttpCall.Calls.InTraces wanted) throws InterruptedException {
            Instant lastChange = Instant.now();
            Instant deadline = lastChange.plus(wanted.patience());
            TracedTurns traced = new TracedTurns(turns, List.of());
            int version = 0;
            while (true) {
                Progress now = Outages.outlast(() -> progress.ask(key));
                if (now.incomplete()) {
                    return new Seen(traced, Optional.of("a span was refused, as malformed or over a limit"));
                }
                if (now.version() != version) {
                    version = now.version();
                    lastChange = Instant.now();
                    traced = new TracedTurns(turns, Outages.outlast(() -> spans.ask(key)));
                }
                Optional<String> gap = traced.gap();
                if (gap.isEmpty() && Instant.now().isAfter(lastChange.plus(wanted.quiet()))) {
                    return new Seen(traced, traced.blindness());
                }
                if (Instant.now().isAfter(gap.isEmpty() ? deadline.plus(wanted.quiet()) : deadline)) {
                    return new Seen(
                            traced,
                            Optional.of("after " + Durations.format(wanted.patience()) + ", "
                                    + gap.orElse("spans were still coming")));
                }
                Thread.sleep(LOOK_EVERY);
            }
        }
    }

    private Function<Key, Progress> progress(List<Key> keys) {
        Map<Key, Progress> found = new HashMap<>();
        database.query(
                "select project, id, version, incomplete from simulation.traces where (project, id) in (select * from unnest(?, ?))",
                row -> found.put(
                        new Key(row.getObject(1, UUID.class), row.getString(2)),
                        new Progress(row.getInt(3), row.getBoolean(4))),
                Database.column(keys, Key::project, UUID[]::new),
                Database.column(keys, Key::id, String[]::new));
        return key -> found.getOrDefault(key, new Progress(0, false));
    }

    private Function<Key, List<TraceSpan>> spans(List<Key> keys) {
        return key -> TraceSealer.spans(database, key.project(), key.id());
    }

    private static String randomHex(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HexFormat.of().formatHex(random);
    }
}
