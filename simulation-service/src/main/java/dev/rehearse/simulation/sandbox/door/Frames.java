package dev.rehearse.simulation.sandbox.door;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Lists of byte strings on a pipe. It runs inside sandboxes too, so it needs nothing but the JDK. */
final class Frames {
    private Frames() {}

    static void write(DataOutputStream out, List<byte[]> parts) throws IOException {
        synchronized (out) {
            out.writeInt(parts.size());
            for (byte[] part : parts) {
                out.writeInt(part.length);
                out.write(part);
            }
            out.flush();
        }
    }

    static List<byte[]> read(DataInputStream in) throws IOException {
        List<byte[]> parts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            parts.add(in.readNBytes(in.readInt()));
        }
        return parts;
    }

    static byte[] bytes(Object text) {
        return text.toString().getBytes(UTF_8);
    }

    static String text(List<byte[]> parts, int index) {
        return new String(parts.get(index), UTF_8);
    }
}
