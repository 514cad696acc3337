package dev.rehearse.platform.http;

import dev.rehearse.core.input.Footprint;
import dev.rehearse.platform.outage.Unavailable;
import jakarta.inject.Singleton;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ResourceInfo;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;

/**
 * Takes in a body once its sender is admitted. It holds each to its endpoint's limit, and all of them together to
 * {@link Footprint#ROOM}.
 */
@Singleton
public class BodyLimits {
    private static final int DEFAULT_MEGABYTES = 1;
    private static final int SMALL_BYTES = 256 << 10;
    private static final int MOST_SPOOLED = 64;
    /** Light requests never wait behind heavy ones. */
    private static final long UNCOUNTED_MEMORY = 128 << 10;
    /** One request leaves some room for the others. */
    private static final long MOST_HELD = Footprint.ROOM / 8 * 7;

    private static final Duration PATIENCE = Duration.ofSeconds(8);

    private record Limit(long sent, long unpacked, boolean streamed) {
        static Limit of(ResourceInfo endpoint) {
            Takes own = endpoint.getResourceMethod().getAnnotation(Takes.class);
            Takes takes = own != null ? own : endpoint.getResourceClass().getAnnotation(Takes.class);
            return takes == null
                    ? new Limit(DEFAULT_MEGABYTES << 20, DEFAULT_MEGABYTES << 20, false)
                    : new Limit(
                            (long) takes.megabytes() << 20,
                            (long) Math.max(takes.megabytes(), takes.unpackedMegabytes()) << 20,
                            takes.streamed());
        }
    }

    private final Semaphore freeKilobytes = new Semaphore(kilobytes(Footprint.ROOM));
    private final Semaphore freeSpools = new Semaphore(MOST_SPOOLED);

    @ServerRequestFilter(priority = Priorities.USER + 100)
    void receive(ResteasyReactiveContainerRequestContext request, ResourceInfo endpoint) {
        if (!request.getMethod().startsWith("P")) {
            return;
        }
        Limit limit = Limit.of(endpoint);
        if (request.getLength() > limit.sent()) {
            throw tooLarge("The request", limit.sent());
        }
        try {
            request.setEntityStream(new ByteArrayInputStream(read(request, limit)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw busy();
        }
    }

    private byte[] read(ResteasyReactiveContainerRequestContext request, Limit limit) throws InterruptedException {
        InputStream sent = request.getEntityStream();
        byte[] start =
                next(sent, request.getLength() < 0 ? SMALL_BYTES : Math.min(SMALL_BYTES, request.getLength() + 1));
        if (start.length < SMALL_BYTES) {
            reserve(request, limit, new ByteArrayInputStream(start));
            return start;
        }
        take(freeSpools, 1);
        try (Spool spool = new Spool()) {
            for (byte[] part = start; part.length > 0; part = next(sent, SMALL_BYTES)) {
                if (spool.append(part) > limit.sent()) {
                    throw tooLarge("The request", limit.sent());
                }
            }
            reserve(request, limit, spool.open());
            return spool.bytes();
        } catch (IOException e) {
            throw new Unavailable("The folder for temporary files", e);
        } finally {
            freeSpools.release();
        }
    }

    private void reserve(ResteasyReactiveContainerRequestContext request, Limit limit, InputStream body)
            throws InterruptedException {
        Footprint footprint = Footprint.of(body, limit.unpacked());
        if (footprint.unpacked() > limit.unpacked()) {
            throw tooLarge("Unpacked, the request", limit.unpacked());
        }
        if (footprint.memory() > Footprint.ROOM && !limit.streamed()) {
            throw new Problem(413, "The request " + Footprint.tooMuch(footprint.memory()) + ".");
        }
        if (footprint.memory() > UNCOUNTED_MEMORY) {
            int held = kilobytes(Math.min(footprint.memory(), MOST_HELD));
            take(freeKilobytes, held);
            request.getServerRequestContext().registerCompletionCallback(failure -> freeKilobytes.release(held));
        }
    }

    private static byte[] next(InputStream sent, int most) {
        try {
            return sent.readNBytes(most);
        } catch (IOException e) {
            throw new Problem(400, "The body stopped before its end.");
        }
    }

    private static void take(Semaphore free, int permits) throws InterruptedException {
        if (!free.tryAcquire(permits, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
            throw busy();
        }
    }

    private static int kilobytes(long bytes) {
        return (int) Math.min(bytes >> 10, Integer.MAX_VALUE);
    }

    private static Problem busy() {
        return Problem.tooMany("Other large requests are being read. Try again shortly.", Duration.ofSeconds(1));
    }

    private static Problem tooLarge(String subject, long limit) {
        return new Problem(413, subject + " is larger than the limit of " + (limit >> 20) + " MB.");
    }
}
