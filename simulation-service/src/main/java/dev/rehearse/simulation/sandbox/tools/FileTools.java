package dev.rehearse.simulation.sandbox.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.sandbox.Workspace;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.world.ToolAnswer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** The built-in read, edit, list and grep. No answer starts with a file's own words, which could be taken for an error. */
final class FileTools {
    private static final int MAX_CHARACTERS = 30_000;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String LIST = """
            cd -- "$1"
            find . -mindepth 1 -maxdepth 2 -name .git -prune -o -type d -printf '%P/\\n' -name node_modules -prune -o ! -type d -printf '%P\\n' | sort
            """;
    private static final String GREP = """
            { grep -rnIE --exclude-dir=.git --exclude-dir=node_modules --exclude-dir=.venv -e "$1" -- "$2" || [ $? = 1 ] || touch /own/failed; } |
              cut -c -400 | sort -s -t: -k1,1 | sed 's,^\\./,,'
            [ ! -e /own/failed ]
            """;

    private final Workspace workspace;

    FileTools(Workspace workspace) {
        this.workspace = workspace;
    }

    ToolAnswer read(JsonNode args) throws Ended, InterruptedException {
        Finished file = workspace.read(args.path("path").asText());
        String text = new String(file.output().bytes(), UTF_8);
        if (!file.succeeded() || text.indexOf('\0') >= 0) {
            return file.succeeded() ? ToolAnswer.error("this is not a text file.") : refusal(file);
        }
        List<String> lines = text.lines().toList();
        int next = (int) Math.min(args.path("from_line").asDouble(1) - 1, lines.size());
        int end = (int) Math.min(lines.size(), next + args.path("lines").asDouble(BuiltInOffers.LINES_PER_READ));
        StringBuilder shown = new StringBuilder();
        for (; next < end && shown.length() < MAX_CHARACTERS; next++) {
            shown.append(next + 1)
                    .append('\t')
                    .append(Words.shorten(lines.get(next), 2000))
                    .append('\n');
        }
        return said(shown + "("
                + (next < lines.size() ? "go on from line " + (next + 1) + " of " + lines.size() : "end of file")
                + ")");
    }

    ToolAnswer edit(JsonNode args) throws Ended, InterruptedException {
        String path = args.path("path").asText();
        // Some models fill in every parameter.
        if (args.path("old").asText().isEmpty()) {
            return args.has("content")
                    ? write(path, args.get("content").asText().getBytes(UTF_8))
                    : ToolAnswer.error("give old and new, or content.");
        }
        if (!args.has("new") || !args.path("content").asText().isEmpty()) {
            return ToolAnswer.error("give old and new, or content.");
        }
        Finished file = workspace.read(path);
        if (!file.succeeded()) {
            return refusal(file);
        }
        // Byte for byte, so that the rest of a file in another encoding stays as it is.
        String before = new String(file.output().bytes(), StandardCharsets.ISO_8859_1);
        String old = inFileForm(args.get("old").asText(), before);
        int at = before.indexOf(old);
        if (at < 0 || before.indexOf(old, at + 1) >= 0) {
            return ToolAnswer.error(
                    at < 0
                            ? "old is not in the file."
                            : "old is in the file more than once. Give more of the text around it.");
        }
        return write(
                path,
                before.replace(old, inFileForm(args.get("new").asText(), before))
                        .getBytes(StandardCharsets.ISO_8859_1));
    }

    ToolAnswer list(JsonNode args) throws Ended, InterruptedException {
        return lines(Command.script(LIST, pathOf(args)), "name");
    }

    ToolAnswer grep(JsonNode args) throws Ended, InterruptedException {
        return lines(
                Command.script(GREP, args.path("pattern").asText(), pathOf(args))
                        .seeing("--tmpfs", "/own"),
                "matching line");
    }

    static ToolAnswer said(String text) {
        return ToolAnswer.of(TextNode.valueOf(text));
    }

    private ToolAnswer lines(Command command, String unit) throws Ended, InterruptedException {
        Finished listed = workspace.box().run(command.givingData(Workspace.MAX_FILE_BYTES), PATIENCE);
        String text = new String(listed.output().bytes(), UTF_8);
        return listed.succeeded()
                ? said((Words.count(text.lines().count(), unit) + "\n" + Words.shorten(text, MAX_CHARACTERS)).strip())
                : refusal(listed);
    }

    private ToolAnswer write(String path, byte[] content) throws Ended, InterruptedException {
        Finished written = workspace.write(path, content);
        return written.succeeded() ? said("Wrote " + path + ".") : ToolAnswer.error("the write " + written.account());
    }

    private static String inFileForm(String text, String file) {
        String bytes = new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
        boolean onlyWindowsLines =
                file.contains("\r\n") && !file.replace("\r\n", "").contains("\n");
        return onlyWindowsLines ? bytes.replace("\r\n", "\n").replace("\n", "\r\n") : bytes;
    }

    private static String pathOf(JsonNode args) {
        return args.path("path").asText().isBlank() ? "." : args.get("path").asText();
    }

    private static ToolAnswer refusal(Finished failed) {
        return ToolAnswer.error(failed.stopped() == null ? failed.errors().ending() : "it " + failed.ending() + ".");
    }
}
