package dev.rehearse.cli.output;

import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A message that may end in a program's log. */
public final class LogText {
    private static final int FIRST_LINES = 5;
    private static final int LAST_LINES = 25;
    private static final Pattern COLOURS = Pattern.compile("\\e\\[[0-9;?]*+[A-Za-z]");

    private LogText() {}

    public static String plain(String log) {
        return COLOURS.matcher(log).replaceAll("");
    }

    /** Each line after the first begins with a bar, so that a CI runner cannot take it for a command. */
    static String indented(String message) {
        List<String> lines = new ArrayList<>(
                plain(message).replace("\t", "    ").stripTrailing().lines().toList());
        int leftOut = lines.size() - FIRST_LINES - LAST_LINES;
        if (leftOut > 1) {
            lines.subList(FIRST_LINES, FIRST_LINES + leftOut).clear();
            lines.add(FIRST_LINES, "… " + Words.count(leftOut, "more line") + ". --json has them all.");
        }
        return String.join("\n    │ ", lines);
    }
}
