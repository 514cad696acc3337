package dev.rehearse.core.text;

/** Text as a POSIX shell reads it. */
public final class ShellWords {
    private ShellWords() {}

    /** One word that means exactly this text. */
    public static String quoted(String text) {
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** Whether this start of a command leaves a quotation open. */
    public static boolean endsInQuotes(String start) {
        return start.replaceAll("(?s)\\\\.|'[^']*+'|\"(?:\\\\.|[^\"\\\\]++)*+\"", "")
                .matches("(?s).*['\"].*");
    }
}
