package dev.rehearse.core.input;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A stream that holds on to its bytes from a chosen offset, so that they can be read again. It closes nothing. */
public final class RewindableInput extends InputStream {
    private final InputStream source;
    private byte[] held = new byte[1 << 17];
    private long dropped;
    private int kept;
    private int position;
    private int limit;
    private @Nullable IOException failure;

    public RewindableInput(InputStream source) {
        this.source = source;
    }

    /** Up to this many of the next bytes, left unread. A failure to get them is thrown once reading reaches it. */
    public byte[] ahead(int count) {
        try {
            boolean more = true;
            while (more && limit - position < count) {
                more = fill();
            }
        } catch (IOException e) {
            failure = e;
        }
        return Arrays.copyOfRange(held, position, Math.min(limit, position + count));
    }

    /** This stream from here on, holding on to nothing more. */
    public InputStream rest() {
        return new FilterInputStream(this) {
            @Override
            public int read(byte[] into, int from, int most) throws IOException {
                keepFrom(offset());
                return super.read(into, from, most);
            }
        };
    }

    long offset() {
        return dropped + position;
    }

    void keepFrom(long offset) {
        kept = (int) (offset - dropped);
    }

    void rewind() {
        position = kept;
    }

    int peek() throws IOException {
        return position < limit || fill() ? held[position] & 0xff : -1;
    }

    @Override
    public int read() throws IOException {
        return peek() < 0 ? -1 : held[position++] & 0xff;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
        if (most > 0 && peek() < 0) {
            return -1;
        }
        int count = Math.min(most, limit - position);
        System.arraycopy(held, position, into, from, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (limit == held.length) {
            makeRoom();
        }
        int count = source.read(held, limit, held.length - limit);
        limit += Math.max(count, 0);
        return count > 0;
    }

    private void makeRoom() throws StreamConstraintsException {
        int length = limit - kept;
        if (length >= TextFiles.MAX_BYTES) {
            throw new StreamConstraintsException(
                    "a record is larger than the limit of " + (TextFiles.MAX_BYTES >> 20) + " MB");
        }
        // It may have doubled by the time that it is looked at again.
        long memory = 2 * Footprint.ofJson(held, kept, limit);
        if (memory > Footprint.ROOM) {
            throw new StreamConstraintsException("a record " + Footprint.tooMuch(memory));
        }
        byte[] room = length > held.length / 2 && held.length < TextFiles.MAX_BYTES ? new byte[2 * held.length] : held;
        System.arraycopy(held, kept, room, 0, length);
        held = room;
        dropped += kept;
        position -= kept;
        limit = length;
        kept = 0;
    }
}
