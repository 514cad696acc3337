package dev.rehearse.core.suite;

import dev.rehearse.core.input.Document;
import java.lang.ref.SoftReference;
import java.util.Arrays;

/** Remembers the suite that was parsed last. One command or request reads its suite many times, and YAML is slow to parse. */
final class LastSuite {
    private record Parsed(byte[] content, Document document) {}

    private static volatile SoftReference<Parsed> last = new SoftReference<>(null);

    private LastSuite() {}

    /** Each caller gets a value of its own. */
    static Document parse(String file, byte[] content) {
        Parsed parsed = last.get();
        if (parsed == null || !parsed.document().file().equals(file) || !Arrays.equals(parsed.content(), content)) {
            parsed = new Parsed(content, Document.parse(file, content));
            last = new SoftReference<>(parsed);
        }
        return new Document(
                file, parsed.document().value().deepCopy(), parsed.document().lines());
    }
}
