package dev.rehearse.cli.validate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.cli.run.AttendedBatch;
import dev.rehearse.cli.suite.OfflineLibrary;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.probe.Probing;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.suite.Selection;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.core.text.Words;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Check a suite, its files and its profiles. Without --probe, no server or model is called.",
        sortOptions = false)
public final class ValidateCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SUITE")
    Path file;

    @Option(
            names = "--probe",
            description =
                    "Play three wrong agents against each case, with the suite's customer and judge, and name the cases that fail none.")
    boolean probe;

    @Option(names = "--case", paramLabel = "GLOB", description = "Probe only the cases whose names match.")
    @Nullable
    String caseGlob;

    @Option(names = "--profile", paramLabel = "P", description = "Probe with this profile merged over the suite.")
    @Nullable
    String profile;

    @Mixin
    Output output;

    @Mixin
    Target target;

    @Override
    public Integer call() {
        if (!probe && (caseGlob != null || profile != null)) {
            throw new BadInput("--case and --profile go with --probe. Without it, every case and profile is checked.");
        }
        SuiteBundle bundle = SuiteBundle.collect(file).whollyCloned();
        SuiteLoader loader = new SuiteLoader(bundle, new OfflineLibrary());
        if (probe) {
            return probe(bundle, loader);
        }
        describe(loader);
        return Exit.OK;
    }

    private int probe(SuiteBundle bundle, SuiteLoader loader) {
        if (loader.checksOnly()) {
            throw new BadInput(bundle.file(), 0, "it holds only checks, so there is no case to probe.");
        }
        if (target.needsStart()) {
            loader.load(new Selection(profile, 1, caseGlob));
        }
        ObjectNode request = Json.object()
                .put("probe", true)
                .put("trials", 1)
                .put("profile", profile)
                .put("case", caseGlob);
        Probing probing = Probing.of(Json.read(new AttendedBatch(target).play(bundle, request), Report.class));
        output.print(() -> Json.bytes(probing), () -> ProbeText.of(probing));
        Terminal.note("Batch " + probing.batch());
        return Exit.of(probing.gate());
    }

    private void describe(SuiteLoader loader) {
        if (loader.checksOnly()) {
            Checks checks = loader.checks();
            output.print(
                    Json.object()
                            .put("valid", true)
                            .put("name", checks.name())
                            .put("cases", 0)
                            .put("runs", 0),
                    checks.name() + " is valid: " + Words.count(checks.names().size(), "check")
                            + " for recorded runs, and nothing to play.");
            return;
        }
        Suite suite = loader.validate();
        suite.warnings().forEach(warning -> Terminal.note("warning: " + warning));
        ObjectNode summary = Json.object()
                .put("valid", true)
                .put("name", suite.name())
                .put("cases", suite.cases().size())
                .put("runs", suite.runs());
        output.print(
                summary.set("warnings", Json.tree(suite.warnings())),
                suite.name() + " is valid: " + Words.count(suite.cases().size(), "case") + ", "
                        + Words.count(suite.runs(), "run") + ", "
                        + Words.count(suite.checkNames().size(), "check") + ".");
    }
}
