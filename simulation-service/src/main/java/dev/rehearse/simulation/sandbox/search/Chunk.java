package dev.rehearse.simulation.sandbox.search;

import dev.rehearse.core.text.Words;

/** The unit that is indexed and found. */
record Chunk(String path, int fromLine, int toLine, String text) {
    private static final int MAX_PATH_CHARS = 300;

    /** What is embedded. It has no line numbers and no indentation, so a chunk that moves keeps its vector. */
    String passage() {
        StringBuilder passage = new StringBuilder(Words.shorten(path, MAX_PATH_CHARS));
        text.lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> passage.append('\n').append(line.strip()));
        return passage.toString();
    }

    Hit hit() {
        return new Hit(path, fromLine, toLine, text);
    }
}
