package dev.rehearse.platform.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.http.Problem;
import io.quarkus.runtime.Startup;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a caller may do, within this replica's limits on requests and on wrong keys. */
@ApplicationScoped
@Startup
public class Rates {
    private static final int MOST_REMEMBERED = 20_000;

    /** Each is a number a minute. */
    @ConfigMapping(prefix = "rehearse.rate")
    public interface Limits {
        /** Of one key or person. */
        @WithDefault("300000")
        int requests();

        /** Different wrong keys from one address. */
        @WithDefault("600")
        int wrongKeys();
    }

    private final Catalog catalog;
    private final int requestsAMinute;
    private final int wrongKeysAMinute;
    private final Cache<Identity, Allowance> admitted = remembering();
    private final Cache<Identity, Boolean> refused = remembering();
    private final Cache<String, Allowance> addresses = remembering();

    Rates(Catalog catalog, Limits limits) {
        this.catalog = catalog;
        this.requestsAMinute = limits.requests();
        this.wrongKeysAMinute = limits.wrongKeys();
        if (requestsAMinute < 1 || wrongKeysAMinute < 1) {
            throw new IllegalStateException("REHEARSE_RATE_REQUESTS and REHEARSE_RATE_WRONG_KEYS must be 1 or more.");
        }
    }

    /**
     * Many people share an address, so one that guesses keys shuts out nobody who was admitted before, and a client
     * that repeats one stale key counts once.
     *
     * @throws Problem 429, past a limit
     */
    public Optional<Grant> access(Identity identity, @Nullable String project, HttpServerRequest request) {
        long now = System.nanoTime();
        Allowance own = admitted.getIfPresent(identity);
        if (own != null) {
            refuseIfDelayed(own.take(now), "This key or person has made", requestsAMinute, "requests");
            return catalog.access(identity, project);
        }
        SocketAddress peer = request.remoteAddress();
        Allowance guesses = addresses.get(
                peer == null ? "" : String.valueOf(peer.host()), address -> new Allowance(wrongKeysAMinute, now));
        refuseIfDelayed(guesses.delay(now), "This address has tried", wrongKeysAMinute, "wrong keys");
        Optional<Grant> grant = catalog.access(identity, project);
        if (grant.isPresent()) {
            admitted.get(identity, first -> new Allowance(requestsAMinute, now)).take(now);
        } else if (refused.asMap().putIfAbsent(identity, true) == null) {
            guesses.take(now);
        }
        return grant;
    }

    private static void refuseIfDelayed(long delay, String who, int limit, String what) {
        if (delay > 0) {
            throw Problem.tooMany(
                    who + " more than the limit of " + limit + " " + what + " a minute.", Duration.ofNanos(delay));
        }
    }

    private static <K, V> Cache<K, V> remembering() {
        return Caffeine.newBuilder().maximumSize(MOST_REMEMBERED).build();
    }
}
