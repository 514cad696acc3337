package dev.rehearse.cli.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.compare.ComparisonText;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.Summary;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.compare.CaseChange;
import dev.rehearse.core.compare.Comparison;
import dev.rehearse.core.compare.Side;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.example.refunds.RefundExample;
import dev.rehearse.example.refunds.StandInProvider;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Play the refund example in two versions, and keep the dashboard up.")
public final class DemoCommand implements Callable<Integer> {
    private static final String STAND_IN = "stand-in";

    @Option(
            names = "--model",
            paramLabel = "M",
            description = "A real model, as CONNECTION/MODEL, instead of the scripted stand-in.")
    @Nullable
    String model;

    @Option(names = "--exit", description = "Stop after the two batches.")
    boolean exit;

    @Mixin
    Output output;

    @Override
    public Integer call() throws IOException, InterruptedException {
        SuiteBundle suite = model == null
                ? RefundExample.withModels(STAND_IN + "/agent", STAND_IN + "/customer", STAND_IN + "/judge")
                : RefundExample.withModels(ModelRef.parse(model).toString(), model, model);
        AttendedBatch batch = new AttendedBatch(Target.local());
        Report plain;
        Report empathetic;
        try (StandInProvider standIn = new StandInProvider()) {
            plain = Json.read(batch.play(suite, request(standIn, "plain")), Report.class);
            empathetic = Json.read(
                    batch.play(suite, request(standIn, "empathetic").put("profile", "empathetic")), Report.class);
        }
        output.print(
                () -> Json.bytes(Map.of("plain", plain, "empathetic", empathetic)),
                () -> String.join(
                        "\n\n\n",
                        introduction(),
                        Summary.of(plain),
                        Summary.of(empathetic),
                        whatMoved(plain, empathetic)));
        if (!exit) {
            Terminal.note(
                    "\nThe dashboard is at " + batch.api().url() + " until you press Ctrl-C.\nSign in with the key in "
                            + Home.fromEnvironment().adminKey());
            Thread.currentThread().join();
        }
        return plain.totals().errors() + empathetic.totals().errors() > 0
                        && plain.totals().passed() + plain.totals().failed() == 0
                ? Exit.INCONCLUSIVE
                : Exit.OK;
    }

    private ObjectNode request(StandInProvider standIn, String version) {
        ObjectNode request = Json.object().put("label", version + " prompt" + (model == null ? " (stand-in)" : ""));
        request.putArray("connections").addObject().put("name", STAND_IN).put("url", standIn.url());
        return request;
    }

    private String introduction() {
        return "A refund agent with a 14-day rule, before and after its prompt was made more empathetic."
                + (model == null
                        ? "\nThe agent, the customer and the judge are a scripted stand-in, not a real model. Use --model for a real one."
                        : "");
    }

    private static String whatMoved(Report before, Report after) {
        Comparison comparison = Comparison.of(new Side("plain").add(before), new Side("empathetic").add(after));
        List<String> broken = comparison.cases().stream()
                .filter(each -> each.change() == CaseChange.Change.BROKEN)
                .map(each -> "Regression: '" + each.name() + "' passed, and now "
                        + (each.failing().isEmpty()
                                ? "fails."
                                : "breaks '" + each.failing().getFirst() + "'."))
                .toList();
        return ComparisonText.whatMoved(comparison) + "\n\n"
                + (!broken.isEmpty()
                        ? String.join("\n", broken)
                        : before.totals().errors() + after.totals().errors() > 0
                                ? "Errors leave open whether a case that passed before fails now."
                                : "No case that passed before fails now.");
    }
}
