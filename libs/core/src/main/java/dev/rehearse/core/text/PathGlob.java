package dev.rehearse.core.text;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Paths as a .gitignore names them. A pattern with no slash inside matches at any depth, {@code **} stands for any
 * folders, and what matches a folder matches all that is in it.
 */
public final class PathGlob {
    private PathGlob() {}

    public static boolean matchesAny(List<String> patterns, String path) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, path));
    }

    public static boolean matches(String pattern, String path) {
        String[] names = path.split("/", -1);
        // Whether the pattern so far can end before each name.
        boolean[] reached = new boolean[names.length + 1];
        reached[0] = true;
        for (String part : parts(pattern)) {
            for (int index = names.length; index > 0 && !part.equals("**"); index--) {
                reached[index] = reached[index - 1] && Glob.matches(part, names[index - 1]);
            }
            reached[0] &= part.equals("**");
            for (int index = 1; index <= names.length && part.equals("**"); index++) {
                reached[index] |= reached[index - 1];
            }
        }
        int last = pattern.endsWith("/") || pattern.endsWith("/**") ? names.length - 1 : names.length;
        return IntStream.rangeClosed(1, last).anyMatch(index -> reached[index]);
    }

    private static List<String> parts(String pattern) {
        boolean anchored = pattern.lastIndexOf('/', pattern.length() - 2) >= 0;
        return Stream.of(((anchored ? "" : "**/") + pattern).split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
    }
}
