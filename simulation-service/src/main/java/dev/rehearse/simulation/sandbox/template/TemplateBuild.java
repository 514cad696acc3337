package dev.rehearse.simulation.sandbox.template;

import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.models.TimeBudget;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.simulation.scene.Ended;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes a template. All that the repository or its set-up decides happens inside a box. */
final class TemplateBuild {
    /** How this machine reaches package registries. Only the set-up gets them. */
    private static final Pattern NETWORK_VARIABLE = Pattern.compile("(?i)(https?|no|all)_proxy|ssl_cert_(file|dir)"
            + "|node_extra_ca_certs|(requests|curl)_ca_bundle|pip_(cert|index_url)|npm_config_registry|goproxy");

    private static final String UNPACK = """
            (unset GIT_WORK_TREE; git init --quiet --bare --template=)
            mkdir "$GIT_DIR/info"
            echo '* !diff -text -filter -ident -export-ignore -export-subst !working-tree-encoding' >"$GIT_DIR/info/attributes"
            printf '%s\\n' node_modules/ .venv/ __pycache__/ .pytest_cache/ >"$GIT_DIR/info/exclude"
            git config core.checkStat minimal
            git config core.trustCtime false
            git config core.quotePath false
            git index-pack --stdin >/dev/null
            git ls-tree -r -z "$1"
            """;
    private static final String CHECK_OUT = """
            git update-index --add -z --index-info
            git checkout-index --all --force -u
            """;
    /** The agent gets the real commit, unless that would show it hidden files or the rest of a larger repository. */
    private static final String CLONE = """
            tree=$(git write-tree)
            commit=$1
            [ "$(git rev-parse --quiet --verify "$commit^{tree}")" = "$tree" ] || commit=$(git commit-tree -m "Start from $1" "$tree")
            base=$GIT_DIR
            { echo "$commit"; git rev-list --objects "$tree"; } | git pack-objects --quiet --stdout --window=0 >/own/pack
            unset GIT_DIR GIT_WORK_TREE
            rm -rf .git
            git init --quiet --template= --initial-branch=main
            git index-pack --stdin </own/pack >/dev/null
            echo "$commit" >.git/shallow
            git update-ref HEAD "$commit"
            git config core.checkStat minimal
            git config core.trustCtime false
            git config user.name Agent
            git config user.email agent@localhost
            cp -p "$base/index" .git/index
            mkdir .git/info
            cp "$base/info/exclude" .git/info
            """;
    /** An index from the same second as its files would make every later diff read them all. */
    private static final String BASELINE = """
            git add --all
            git update-ref refs/baseline "$(git write-tree)"
            git ls-files -z | xargs -0r touch --no-dereference --no-create --date='10 seconds ago' --
            git update-index -q --refresh
            """;
    /** Before Linux 6.6, a folder of the template cannot be made anew in memory. */
    private static final String TRIAL = "rm -r /home/agent/.trial; mkdir /home/agent/.trial; git --version";

    /** A line of git's ls-tree. */
    record Entry(String line, String path) {}

    private final Isolation isolation;
    private final Sandbox sandbox;
    private final Path folder;

    TemplateBuild(Isolation isolation, Sandbox sandbox, Path folder) throws IOException {
        this.isolation = isolation;
        this.sandbox = sandbox;
        this.folder = Isolation.handOver(folder);
        for (String part : List.of("work", "work/workspace", "work/home", "work/home/.trial")) {
            Isolation.handOver(Files.createDirectory(folder.resolve(part)));
        }
    }

    /** Shows that this machine can run a sandbox, before any time goes into one. */
    void tryIsolation() throws Ended, InterruptedException {
        try (Box box = open(Box.Use.RUN)) {
            Finished trial = box.run(Command.script(TRIAL).givingData(1 << 20), Duration.ofMinutes(1));
            if (!trial.succeeded()) {
                throw Box.unfit("a trial command " + trial.account());
            }
        }
    }

    /** Returns the commit's files. */
    List<Entry> unpack(byte[] packed) throws Ended, InterruptedException {
        Command unpack =
                BaseGit.writing(UNPACK, sandbox.repo().snapshot().tree()).reading(Snapshot.packOf(packed));
        return BaseGit.names(git(unpack).output().bytes()).stream()
                .filter(line -> !line.startsWith("160000"))
                .map(line -> new Entry(line, line.substring(line.indexOf('\t') + 1)))
                .toList();
    }

    void checkOut(List<Entry> files) throws Ended, InterruptedException {
        git(BaseGit.writing(CHECK_OUT + CLONE, sandbox.repo().snapshot().commit())
                .reading(BaseGit.listed(files.stream().map(Entry::line).toList())));
    }

    void setUp(boolean online) throws Ended, InterruptedException {
        Map<String, String> network = new HashMap<>(System.getenv());
        network.keySet()
                .removeIf(name -> !online || !NETWORK_VARIABLE.matcher(name).matches());
        TimeBudget time = new TimeBudget(sandbox.resources().setupTime());
        try (Box box = open(online ? Box.Use.BUILD_ONLINE : Box.Use.BUILD)) {
            for (String line : sandbox.setup()) {
                Finished step = box.run(Command.shell(line).with(sandbox.env()).with(network), time.remaining());
                time.charge(step.took());
                if (!step.succeeded()) {
                    throw Ended.inError(
                            Fault.SUITE,
                            "the set-up failed"
                                    + (online
                                            ? ""
                                            : " (it had no network, since REHEARSE_SANDBOX_SETUP_NETWORK is off)")
                                    + ". `" + line + "` " + step.account());
                }
            }
        }
    }

    void fixBaseline() throws Ended, InterruptedException {
        git(BaseGit.writing(BASELINE));
    }

    private Finished git(Command script) throws Ended, InterruptedException {
        try (Box box = open(Box.Use.BUILD)) {
            return BaseGit.run(box, script, Fault.SUITE, "the repository could not be checked out");
        }
    }

    private Box open(Box.Use use) throws Ended {
        return Box.open(isolation, sandbox.resources(), folder, use);
    }
}
