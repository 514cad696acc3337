package dev.rehearse.simulation.sandbox.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.run.Fault;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.scene.Ended;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Scripts that use a template's own repository on the workspace. Nothing that an agent wrote configures their git. */
public final class BaseGit {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int MAX_BYTES = 256 << 20;
    private static final Map<String, String> VARIABLES = Map.of(
            "GIT_DIR", Box.TEMPLATE + "/base",
            "GIT_WORK_TREE", Box.WORKSPACE,
            "HOME", "/own",
            "PATH", "/usr/local/bin:/usr/bin:/bin",
            "GIT_AUTHOR_NAME", "Rehearse",
            "GIT_AUTHOR_EMAIL", "rehearse@localhost",
            "GIT_COMMITTER_NAME", "Rehearse",
            "GIT_COMMITTER_EMAIL", "rehearse@localhost");
    private static final String WITH_OWN_INDEX = """
            export GIT_INDEX_FILE=/own/index GIT_OBJECT_DIRECTORY=/own GIT_ALTERNATE_OBJECT_DIRECTORIES="$GIT_DIR/objects"
            """;

    private BaseGit() {}

    /** It leaves the template as it is. */
    public static Command reading(String script, String... arguments) {
        return of(WITH_OWN_INDEX + script, "--ro-bind", arguments);
    }

    static Command writing(String script, String... arguments) {
        return of(script, "--bind", arguments);
    }

    /** @param what fails to be done, if the script does */
    public static Finished run(Box box, Command script, Fault whose, String what) throws Ended, InterruptedException {
        Finished finished = box.run(script, PATIENCE);
        if (!finished.succeeded()) {
            throw Ended.inError(whose, what + ": git " + finished.account());
        }
        return finished;
    }

    /** Names that each end with a NUL, as git's option -z has them. */
    public static List<String> names(byte[] listed) {
        return Stream.of(new String(listed, UTF_8).split("\0", -1))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    public static byte[] listed(Collection<String> names) {
        return names.stream().map(name -> name + "\0").collect(joining()).getBytes(UTF_8);
    }

    private static Command of(String script, String bind, String... arguments) {
        return Command.script(script, arguments)
                .with(VARIABLES)
                .seeing(bind, Box.TEMPLATE, Box.TEMPLATE, "--tmpfs", "/own")
                .givingData(MAX_BYTES);
    }
}
