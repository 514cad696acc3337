package dev.rehearse.core.input;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Turns a file's bytes into what its readers take. */
public final class TextFiles {
    /** The most that a file which is read whole may hold, once unpacked. */
    public static final int MAX_BYTES = 64 << 20;

    private TextFiles() {}

    /** UTF-8, or the Unicode encoding that a byte order mark names. */
    public static String text(String file, byte[] content) {
        StringWriter text = new StringWriter(content.length);
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw new BadInput(file, 0, "this is not UTF-8 text. Save it as UTF-8.");
        }
    }

    public static InputStream gunzipped(InputStream content) throws IOException {
        PushbackInputStream whole = new PushbackInputStream(content, 2);
        byte[] magic = whole.readNBytes(2);
        whole.unread(magic);
        return isGzipped(magic) ? new GZIPInputStream(whole, 1 << 16) : whole;
    }

    public static boolean isGzipped(byte[] start) {
        return start.length >= 2
                && Byte.toUnsignedInt(start[0]) + 256 * Byte.toUnsignedInt(start[1]) == GZIPInputStream.GZIP_MAGIC;
    }

    public static byte[] gunzipped(String file, byte[] content) {
        try {
            byte[] unpacked = isGzipped(content)
                    ? gunzipped(new ByteArrayInputStream(content)).readNBytes(MAX_BYTES + 1)
                    : content;
            if (unpacked.length > MAX_BYTES) {
                throw tooLarge(file);
            }
            return unpacked;
        } catch (IOException e) {
            throw damagedGzip(file, 0, e);
        }
    }

    public static byte[] read(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            byte[] bytes = content.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw tooLarge(file.toString());
            }
            return bytes;
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    public static BadInput damagedGzip(String file, int line, IOException cause) {
        return new BadInput(
                file,
                line,
                "the gzip data is damaged (" + requireNonNullElse(cause.getMessage(), "it ends early") + ").");
    }

    public static BadInput unreadable(String file, IOException cause) {
        return new BadInput(
                file,
                0,
                switch (cause) {
                    case NoSuchFileException missing -> "there is no such file.";
                    case AccessDeniedException denied -> "permission denied.";
                    default -> "it cannot be read (" + cause.getMessage() + ").";
                });
    }

    /** In lower case, and without a final {@code .gz}. */
    public static String extension(String file) {
        String name = file.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static BadInput tooLarge(String file) {
        return new BadInput(file, 0, "it is larger than the limit of " + (MAX_BYTES >> 20) + " MB.");
    }
}
