package dev.rehearse.cli.compare;

import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.PlatformTrouble;
import dev.rehearse.core.compare.Comparison;
import dev.rehearse.core.compare.Matrix;
import dev.rehearse.core.compare.Side;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.report.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a batch is compared with. */
public final class Baseline {
    @Option(
            names = "--baseline",
            paramLabel = "LABEL|F",
            description =
                    "Compare with this suite's newest finished batch of that label, or with a file of runs, and fail if this one is worse.")
    @Nullable
    String name;

    @Option(
            names = "--allow-no-baseline",
            description = "Where that baseline does not exist yet, say so and let the gate alone decide.")
    boolean mayLack;

    private @Nullable Side side;

    public boolean isNamed() {
        return name != null;
    }

    /**
     * Before the batch starts, so that it is never its own baseline, and nothing is spent when there is none.
     *
     * @param models those that the batch sets side by side
     */
    public void find(Api api, Supplier<String> suite, List<String> models) {
        if (name == null) {
            if (mayLack) {
                throw new BadInput("--allow-no-baseline needs --baseline.");
            }
            return;
        }
        if (!RunFile.isNamed(name)) {
            StoredBatches stored = new StoredBatches(api);
            side = mayLack && !StoredBatches.isId(name) && !stored.hasFinished(name, suite.get())
                    ? null
                    : stored.side(name, suite.get(), null);
        } else if (!mayLack || Files.exists(Path.of(name))) {
            side = RunFile.read(name, null);
        }
        if (side != null
                && models.size() > 1
                && side.caseNames().stream()
                        .noneMatch(each -> models.stream().anyMatch(model -> each.endsWith(model + "]")))) {
            throw new BadInput(
                    "Several models can be compared only with a baseline that played them side by side too, and '"
                            + name + "' did not.");
        }
    }

    public Conclusion conclude(Report report, List<Matrix.Column> models, Api api) {
        if (side == null) {
            return new Conclusion(
                    report.gate(),
                    report,
                    models,
                    null,
                    name == null ? null : "There is no baseline '" + name + "' yet, so the gate alone decides.");
        }
        try {
            Comparison comparison = Comparison.of(side, new StoredBatches(api).of(report));
            return new Conclusion(report.gate().and(decision(comparison)), report, models, comparison, null);
        } catch (BadInput | PlatformTrouble e) {
            // The batch was paid for, so its report and files are still due.
            return new Conclusion(
                    report.gate().and(Gate.Decision.INCONCLUSIVE),
                    report,
                    models,
                    null,
                    "not compared with the baseline. " + e.getMessage());
        }
    }

    /** A suite that leaves the gating to its baseline has a low gate, which errors would slip through. */
    private static Gate.Decision decision(Comparison comparison) {
        return CompareCommand.decision(comparison)
                .and(comparison.worseIfUndecidedFailed() ? Gate.Decision.INCONCLUSIVE : Gate.Decision.PASS);
    }
}
