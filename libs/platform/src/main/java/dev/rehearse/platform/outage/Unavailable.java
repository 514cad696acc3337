package dev.rehearse.platform.outage;

import java.util.Locale;

/** The database, Kafka or the scheduler cannot be reached just now. Trying again later may work. */
public final class Unavailable extends RuntimeException {
    private final String what;

    public Unavailable(String what, Throwable cause) {
        super(what + " is not available: " + cause.getMessage(), cause);
        this.what = what;
    }

    /** What is out, as a metric's label. */
    String label() {
        return what.toLowerCase(Locale.ROOT).replaceFirst("^the ", "");
    }
}
