package dev.rehearse.simulation.sandbox.box;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.text.Words;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The start and the end of what a process prints, in bounded memory. */
public final class Output {
    private final int half;
    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private byte[] end = new byte[0];
    private long total;

    /** @param half how many bytes are kept of each */
    Output(int half) {
        this.half = half;
    }

    /** Returns how many bytes there have been. */
    synchronized long add(byte[] bytes, int count) {
        int first = Math.min(count, half - start.size());
        start.write(bytes, 0, first);
        byte[] longer = ByteBuffer.allocate(end.length + count - first)
                .put(end)
                .put(bytes, first, count - first)
                .array();
        end = Arrays.copyOfRange(longer, Math.max(0, longer.length - half), longer.length);
        total += count;
        return total;
    }

    /** For a command that gives data, and was not stopped. */
    public synchronized byte[] bytes() {
        return start.toByteArray();
    }

    public synchronized String text() {
        long missing = total - start.size() - end.length;
        String text = missing == 0
                ? new String(
                        ByteBuffer.allocate((int) total).put(bytes()).put(end).array(), UTF_8)
                : start.toString(UTF_8) + "\n[" + Words.count(missing, "byte") + " left out]\n"
                        + new String(end, UTF_8);
        // Colours mean nothing to a model or a page, and PostgreSQL stores no NUL.
        return text.replaceAll("\\x1b\\[[0-9;?]*[A-Za-z]|\\x00", "");
    }

    /** Enough of the end to explain a failure. */
    public String ending() {
        String text = text().strip();
        return text.length() <= 1500 ? text : "…" + text.substring(text.offsetByCodePoints(text.length() - 1499, -1));
    }
}
