package dev.rehearse.simulation.sandbox.box;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.text.ShellWords;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program to run in a sandbox's workspace.
 *
 * @param mounts what it sees beyond what every command does, as arguments of bubblewrap
 * @param input null leaves its standard input and output to the caller
 * @param dataBytes how much it may write as data, which keeps its errors apart; 0 where it prints for a reader
 */
public record Command(
        List<String> words, Map<String, String> env, List<String> mounts, byte @Nullable [] input, int dataBytes) {
    private static final String USERS_SHELL = "exec \"$(command -v bash || echo sh)\" -c \"$0\"";

    public static Command of(List<String> words) {
        return new Command(words, Map.of(), List.of(), new byte[0], 0);
    }

    /** A suite's or an agent's command line. */
    public static Command shell(String line) {
        return of(List.of("sh", "-c", USERS_SHELL, line));
    }

    /** A script of Rehearse's own. Whatever others wrote goes in the arguments. */
    public static Command script(String script, String... arguments) {
        return of(Stream.concat(Stream.of("sh", "-ec", script, "sh"), Stream.of(arguments))
                .toList());
    }

    /** Variables that it has already stay as they are. */
    public Command with(Map<String, String> variables) {
        Map<String, String> all = new LinkedHashMap<>(variables);
        all.putAll(env);
        return new Command(words, all, mounts, input, dataBytes);
    }

    public Command seeing(String... more) {
        return new Command(
                words, env, Stream.concat(mounts.stream(), Stream.of(more)).toList(), input, dataBytes);
    }

    public Command reading(byte[] bytes) {
        return new Command(words, env, mounts, bytes, dataBytes);
    }

    public Command givingData(int mostBytes) {
        return new Command(words, env, mounts, input, mostBytes);
    }

    public Command interactive() {
        return new Command(words, env, mounts, null, Integer.MAX_VALUE);
    }

    /**
     * The shell reads this as its first line, inside the sandbox. So no variable reaches the programs that set the sandbox up,
     * and the worker's locale garbles nothing.
     */
    byte[] firstLine(int processes) {
        String variables = env.entrySet().stream()
                .map(each -> each.getKey() + "=" + quoted(each.getValue()))
                .collect(joining(" "));
        return ("echo 1000 >/proc/self/oom_score_adj; limit=$(command -v prlimit); export " + variables
                        + "; exec $limit --core=0 --nproc=" + processes + " -- "
                        + words.stream().map(Command::quoted).collect(joining(" "))
                        + (dataBytes == 0 ? " 2>&1\n" : "\n"))
                .getBytes(UTF_8);
    }

    private static String quoted(String word) {
        return ShellWords.quoted(word.replace("\0", "")).replace("\n", "'\"$newline\"'");
    }
}
