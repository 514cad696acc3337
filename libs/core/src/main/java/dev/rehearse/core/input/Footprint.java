package dev.rehearse.core.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * A generous estimate of the memory that reading some content takes, made without parsing it. Size alone would not do:
 * a megabyte of empty objects takes thirty, and a gzipped one thirty thousand.
 */
public final class Footprint {
    /** What input may take of this JVM's heap. */
    public static final long ROOM = Runtime.getRuntime().maxMemory() / 2;

    /** The copies of a text that are made between a socket and the database. */
    private static final int PER_BYTE = 8;

    private static final int PER_JSON_VALUE = 64;
    /** A value of YAML or CSV also keeps where it was written. */
    private static final int PER_PLACED_VALUE = 320;

    private static final Set<String> PARSED = Set.of("yaml", "yml", "json", "jsonl", "ndjson", "csv", "tsv");
    private static final byte[] ZIP_START = {'P', 'K', 3, 4};

    private final long mostUnpacked;
    private final byte[] buffer = new byte[1 << 13];
    private long unpacked;
    private long archived;
    private long memory;

    private Footprint(long mostUnpacked) {
        this.mostUnpacked = mostUnpacked;
    }

    /**
     * Looks into gzip and ZIP. Damaged content counts as far as it goes, since its reader says best what is wrong.
     *
     * @param mostUnpacked it stops once it is past this many bytes
     */
    public static Footprint of(InputStream content, long mostUnpacked) {
        Footprint footprint = new Footprint(mostUnpacked);
        try {
            footprint.addUpload(content);
        } catch (IOException | IllegalArgumentException damaged) {
            return footprint;
        }
        return footprint;
    }

    public long unpacked() {
        return Math.max(unpacked, archived);
    }

    public long memory() {
        return memory + 2 * archived;
    }

    /** Goes on from a subject, such as "it". */
    public static String tooMuch(long memory) {
        return "could take " + (memory >> 20) + " MB of memory to read, and this process has " + (ROOM >> 20)
                + " MB for that. Split it, or give the process a larger heap (-Xmx)";
    }

    static long ofJson(byte[] text, int from, int to) {
        return of(text, from, to, PER_JSON_VALUE);
    }

    /** @throws BadInput if this YAML or CSV cannot be read within the heap */
    static void requireRoom(String file, byte[] text) {
        long memory = of(text, 0, text.length, PER_PLACED_VALUE);
        if (memory > ROOM) {
            throw new BadInput(file, 0, "it " + tooMuch(memory) + ".");
        }
    }

    private static long of(byte[] text, int from, int to, int perValue) {
        long values = 0;
        long tags = 0;
        for (int index = from; index < to; index++) {
            switch (text[index]) {
                case ',', ':', '[', '{', '\n', '\r', '\t', ';', '|' -> values++;
                // Protobuf marks its values with small numbers.
                default -> tags += (text[index] & 0xe0) == 0 ? 1 : 0;
            }
        }
        return (long) PER_BYTE * (to - from) + perValue * values + PER_JSON_VALUE * tags;
    }

    private void addUpload(InputStream upload) throws IOException {
        PushbackInputStream content = new PushbackInputStream(upload, ZIP_START.length);
        if (Arrays.equals(peek(content), ZIP_START)) {
            addArchive(content);
        } else {
            addFile(content, true);
        }
    }

    private void addArchive(InputStream content) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(content)) {
            // An entry is held as it is, beside what it unpacks to.
            InputStream counted = new FilterInputStream(zip) {
                @Override
                public int read(byte[] into, int from, int most) throws IOException {
                    int count = unpacked() > mostUnpacked ? -1 : zip.read(into, from, most);
                    archived += Math.max(count, 0);
                    return count;
                }

                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public void close() throws IOException {
                    transferTo(OutputStream.nullOutputStream());
                }
            };
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                addFile(counted, PARSED.contains(TextFiles.extension(entry.getName())));
                if (unpacked() > mostUnpacked) {
                    return;
                }
            }
        }
    }

    private void addFile(InputStream file, boolean parsed) throws IOException {
        try (PushbackInputStream content = new PushbackInputStream(TextFiles.gunzipped(file), ZIP_START.length)) {
            byte[] start = peek(content);
            boolean json = start.length > 0 && (start[0] == '{' || start[0] == '[');
            addText(content, parsed, json ? PER_JSON_VALUE : PER_PLACED_VALUE);
        }
    }

    private static byte[] peek(PushbackInputStream content) throws IOException {
        byte[] start = content.readNBytes(ZIP_START.length);
        content.unread(start);
        return start;
    }

    private void addText(InputStream content, boolean parsed, int perValue) throws IOException {
        for (int count = content.read(buffer); count > 0 && unpacked <= mostUnpacked; count = content.read(buffer)) {
            unpacked += count;
            // Past the room, a closer count changes nothing.
            memory += parsed && memory <= ROOM ? of(buffer, 0, count, perValue) : (long) PER_BYTE * count;
        }
    }
}
