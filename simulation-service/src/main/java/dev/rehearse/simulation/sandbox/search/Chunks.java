package dev.rehearse.simulation.sandbox.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Cuts files into chunks, between declarations where it can, and without knowing their language. */
final class Chunks {
    static final int MAX_CHARS = 1500;
    static final int MAX_FILE_CHARS = 500_000;
    private static final int MIN_CHARS = MAX_CHARS / 3;
    private static final int MINIFIED_LINE_CHARS = 500;
    private static final Pattern GENERATED_NAME =
            Pattern.compile("(\\.lock|\\.lockfile|[.-]lock\\.(json|ya?ml|hcl)|npm-shrinkwrap\\.json|(^|/)go\\.sum"
                    + "|\\.min\\.(m?js|css)|\\.(m?js|css|ts)\\.map)$");

    private Chunks() {}

    /** In the order of their paths, so that ties fall the same way in every index of the same files. */
    static List<Chunk> of(Map<String, String> files) throws InterruptedException {
        List<Chunk> chunks = new ArrayList<>();
        for (Map.Entry<String, String> file : new TreeMap<>(files).entrySet()) {
            Turns.giveWay();
            if (isWrittenByHand(file.getKey(), file.getValue())) {
                cut(file.getKey(), file.getValue(), chunks);
            }
        }
        return chunks;
    }

    private static boolean isWrittenByHand(String path, String text) {
        return text.length() <= MAX_FILE_CHARS
                && !GENERATED_NAME.matcher(path).find()
                && text.indexOf('\0') < 0
                && (text.length() <= MAX_CHARS || text.length() / (lineBreaks(text) + 1) <= MINIFIED_LINE_CHARS);
    }

    private static void cut(String path, String text, List<Chunk> chunks) {
        int line = 1;
        for (int start = 0; start < text.length(); ) {
            int end = endOfChunk(text, start);
            String piece = text.substring(start, end);
            String shown = piece.stripTrailing();
            if (!shown.isEmpty()) {
                chunks.add(new Chunk(path, line, line + lineBreaks(shown), shown));
            }
            line += lineBreaks(piece);
            start = end;
        }
    }

    /** Prefers the least indented line that follows an empty one. Such cuts mostly stay put when a file is edited. */
    private static int endOfChunk(String text, int start) {
        int limit = start + MAX_CHARS;
        if (text.length() <= limit) {
            return text.length();
        }
        // A line that is longer than a chunk is cut within.
        int best = Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
        int lowestCost = Integer.MAX_VALUE;
        boolean afterBlank = false;
        int lineStart = start;
        do {
            int indent = indentAt(text, lineStart);
            boolean blank = lineStart + indent == text.length() || "\r\n".indexOf(text.charAt(lineStart + indent)) >= 0;
            int cost = blank || lineStart - start < MIN_CHARS
                    ? Integer.MAX_VALUE
                    : afterBlank ? indent : indent + MAX_CHARS;
            if (lineStart > start && cost <= lowestCost) {
                best = lineStart;
                lowestCost = cost;
            }
            afterBlank = blank;
            lineStart = text.indexOf('\n', lineStart, limit) + 1;
        } while (lineStart > 0);
        return best;
    }

    private static int indentAt(String text, int lineStart) {
        int end = lineStart;
        while (end < text.length() && (text.charAt(end) == ' ' || text.charAt(end) == '\t')) {
            end++;
        }
        return end - lineStart;
    }

    private static int lineBreaks(String text) {
        int count = 0;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            count++;
        }
        return count;
    }
}
