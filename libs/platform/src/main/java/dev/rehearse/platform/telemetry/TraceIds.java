package dev.rehearse.platform.telemetry;

import java.util.HexFormat;
import java.util.UUID;

/** The ids of a run's trace follow from one UUID that every service knows, so no message has to carry them. */
public record TraceIds(UUID key) {
    /** Marks a trace as begun by Rehearse, so that it never becomes a recorded run. */
    public static final String MARK = "7e4ea75e11fe00";

    public String trace() {
        return MARK + HexFormat.of().toHexDigits((byte) key.getMostSignificantBits()) + root();
    }

    String root() {
        return HexFormat.of().toHexDigits(key.getLeastSignificantBits());
    }

    /** The same answer in every service, so a trace is whole or absent. These bits are random in each kind of UUID. */
    boolean isAmong(double share) {
        return Integer.toUnsignedLong((int) key.getLeastSignificantBits()) < share * 0x1p32;
    }
}
