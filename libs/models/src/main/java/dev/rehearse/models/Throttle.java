package dev.rehearse.models;

import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/** Holds the requests on one connection to its limits. Implementations are safe to share between threads. */
public interface Throttle {
    /** The right to send one request. */
    @FunctionalInterface
    interface Pass {
        /** @param tokens that the request used; 0 where that is not known */
        void giveBack(long tokens, boolean rateLimited);
    }

    /** @param likelyTokens is asked only where tokens are limited */
    Pass enter(LongSupplier likelyTokens) throws InterruptedException;

    /** For a caller that shares its connection with nobody. It limits only the calls at once. */
    static Throttle alone(Connection connection) {
        Semaphore slots = new Semaphore(connection.concurrency(), true);
        return likelyTokens -> {
            slots.acquire();
            return (tokens, rateLimited) -> slots.release();
        };
    }
}
