package dev.rehearse.simulation.sandbox.verify;

import static java.util.stream.Collectors.joining;

import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.rules.Verification;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.sandbox.Workspace;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.template.BaseGit;
import dev.rehearse.simulation.scene.Ended;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Runs one of the suite's commands on what the agent left. */
public final class Verifier {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int MAX_TESTS_KEPT = 500;
    private static final Pattern PROGRAM = Pattern.compile("\\s*(?:\\w+=\\S* +)*([\\w.+-]+)(?:\\s|$)");
    private static final String EACH_REPORT = "IFS=; for report in $1; do [ ! -f \"$report\" ] || %s; done";

    private record Judged(Outcome outcome, @Nullable String message) {}

    private final Workspace workspace;

    public Verifier(Workspace workspace) {
        this.workspace = workspace;
    }

    public SandboxRecord.Verified verify(Verification wanted) throws Ended, InterruptedException {
        if (wanted.junit() != null) {
            // A report that came with the change proves nothing.
            workspace.run(Command.script(EACH_REPORT.formatted("rm -- \"$report\""), wanted.junit()), PATIENCE);
        }
        Finished finished = workspace.run(Command.shell(wanted.run()), wanted.time());
        List<SandboxRecord.Test> tests = new ArrayList<>();
        Judged judged;
        try {
            tests.addAll(wanted.junit() == null ? List.of() : reported(wanted.junit()));
            judged = judge(wanted, finished, tests);
        } catch (XMLStreamException e) {
            judged = finished.succeeded()
                    ? new Judged(Outcome.ERROR, wanted.junit() + " is not JUnit XML: " + e.getMessage())
                    : judge(wanted, finished, List.of());
        }
        return new SandboxRecord.Verified(
                wanted.name(),
                wanted.run(),
                workspace.box().exceeded().isPresent() ? Outcome.ERROR : judged.outcome(),
                judged.message(),
                tests.stream()
                        .sorted(Comparator.comparing(SandboxRecord.Test::outcome)
                                .reversed())
                        .limit(MAX_TESTS_KEPT)
                        .toList(),
                finished.output().text(),
                finished.took().toMillis());
    }

    private Judged judge(Verification wanted, Finished finished, List<SandboxRecord.Test> tests)
            throws Ended, InterruptedException {
        List<SandboxRecord.Test> failed =
                tests.stream().filter(test -> test.outcome() == Outcome.FAIL).toList();
        if (!failed.isEmpty()) {
            return new Judged(
                    Outcome.FAIL,
                    failed.size() + " of " + Words.count(tests.size(), "test") + " failed: "
                            + Words.shorten(
                                    failed.stream()
                                            .map(SandboxRecord.Test::name)
                                            .collect(joining("; ")),
                                    500));
        }
        if (!finished.succeeded()) {
            return finished.status() == Finished.NOT_FOUND && lacksItsProgram(wanted.run())
                    ? new Judged(
                            Outcome.ERROR,
                            "its program is not in the sandbox. Install it in setup, or name its folder in REHEARSE_SANDBOX_TOOLS. It "
                                    + finished.account())
                    : new Judged(Outcome.FAIL, "`" + wanted.run() + "` " + finished.account());
        }
        if (wanted.junit() != null && tests.stream().noneMatch(test -> test.outcome() == Outcome.PASS)) {
            // The path may be wrong, or the change may have ended the runner early.
            return new Judged(
                    Outcome.ERROR, "it exited with status 0, but " + wanted.junit() + " holds no test that ran");
        }
        return new Judged(Outcome.PASS, null);
    }

    /** A path in the workspace may be the very thing that the agent had to make. */
    private boolean lacksItsProgram(String line) throws Ended, InterruptedException {
        Matcher program = PROGRAM.matcher(line);
        return program.lookingAt()
                && !workspace
                        .run(Command.shell("command -v " + program.group(1)), PATIENCE)
                        .succeeded();
    }

    private List<SandboxRecord.Test> reported(String glob) throws Ended, InterruptedException, XMLStreamException {
        Command list = Command.script(EACH_REPORT.formatted("printf '%s\\0' \"$report\""), glob)
                .givingData(1 << 20);
        List<SandboxRecord.Test> tests = new ArrayList<>();
        for (String report :
                BaseGit.names(workspace.run(list, PATIENCE).output().bytes())) {
            tests.addAll(JUnitReport.read(workspace.read(report).output().bytes()));
        }
        return tests;
    }
}
