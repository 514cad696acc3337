package dev.rehearse.platform.http;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** A large body while it arrives and waits for its turn, in a file with no name. So a slow sender holds no memory. */
final class Spool implements AutoCloseable {
    /** A channel keeps a native buffer as large as its largest read. */
    private static final int READ_BYTES = 1 << 18;

    private final FileChannel file;

    Spool() throws IOException {
        file = FileChannel.open(Files.createTempFile("rehearse-body", null), READ, WRITE, DELETE_ON_CLOSE);
    }

    /** Returns its size so far. */
    long append(byte[] part) throws IOException {
        Channels.newOutputStream(file).write(part);
        return file.position();
    }

    /** From the start. Closing the stream leaves the spool open. */
    InputStream open() throws IOException {
        return new FilterInputStream(Channels.newInputStream(file.position(0))) {
            @Override
            public void close() {}
        };
    }

    byte[] bytes() throws IOException {
        byte[] whole = new byte[Math.toIntExact(file.size())];
        InputStream content = open();
        for (int at = 0; at < whole.length; at += READ_BYTES) {
            content.readNBytes(whole, at, Math.min(READ_BYTES, whole.length - at));
        }
        return whole;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
