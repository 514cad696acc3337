package dev.rehearse.simulation.sandbox.search;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * Follows {@code parseHTTPHeader} and {@code parse_http_header} with their three parts, and drops the underscores, so
 * that either finds the other. Lucene's WordDelimiterGraphFilter would leave {@code HTTPHeader} in one piece.
 */
final class IdentifierParts extends TokenFilter {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final Queue<String> parts = new ArrayDeque<>();

    IdentifierParts(TokenStream identifiers) {
        super(identifiers);
    }

    @Override
    public boolean incrementToken() throws IOException {
        if (!parts.isEmpty()) {
            term.setEmpty().append(parts.remove());
            return true;
        }
        while (input.incrementToken()) {
            split(term.buffer(), term.length());
            if (!term.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private void split(char[] name, int length) {
        int start = 0;
        for (int at = 0; at < length; at++) {
            if (name[at] == '_') {
                addPart(name, start, at);
                start = at + 1;
            } else if (at > start && startsPart(name, at, length)) {
                addPart(name, start, at);
                start = at;
            }
        }
        if (start > 0) {
            addPart(name, start, length);
            term.setEmpty();
            parts.forEach(term::append);
            if (parts.size() == 1) {
                parts.clear();
            }
        }
    }

    private static boolean startsPart(char[] name, int at, int length) {
        if (Character.isUpperCase(name[at])) {
            return !Character.isUpperCase(name[at - 1]) || (at + 1 < length && Character.isLowerCase(name[at + 1]));
        }
        // Chinese and Japanese have no spaces between words.
        return Character.isDigit(name[at]) != Character.isDigit(name[at - 1])
                || (name[at] > 127 && Character.isIdeographic(name[at]))
                || (name[at - 1] > 127 && Character.isIdeographic(name[at - 1]));
    }

    private void addPart(char[] name, int start, int end) {
        if (end > start) {
            parts.add(new String(name, start, end - start));
        }
    }

    @Override
    public void reset() throws IOException {
        super.reset();
        parts.clear();
    }
}
