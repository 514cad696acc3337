package dev.rehearse.cli.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.compare.Baseline;
import dev.rehearse.cli.compare.Conclusion;
import dev.rehearse.cli.document.Documents;
import dev.rehearse.cli.document.RunSample;
import dev.rehearse.cli.output.CostText;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.JUnitXml;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.OutputFile;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.cli.suite.OfflineLibrary;
import dev.rehearse.core.compare.Matrix;
import dev.rehearse.core.cost.Estimate;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonTrees;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Cast;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Selection;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Play and judge a suite.", sortOptions = false)
public final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SUITE", description = "A YAML or JSON file.")
    Path suite;

    @Option(names = "--trials", paramLabel = "N", description = "How often to play each case.")
    @Nullable
    Integer trials;

    @Option(names = "--case", paramLabel = "GLOB", description = "Play only the cases whose names match.")
    @Nullable
    String caseGlob;

    @Option(names = "--profile", paramLabel = "P", description = "Merge this profile over the suite.")
    @Nullable
    String profile;

    @Option(names = "--label", paramLabel = "L", description = "A name for the batch, such as a branch.")
    @Nullable
    String label;

    @Option(
            names = "--agent-model",
            paramLabel = "M",
            split = ",",
            description = "Play this model in place of the suite's. Several are played in one batch, and compared.")
    List<String> agentModels = new ArrayList<>();

    @Mixin
    Baseline baseline;

    @Option(
            names = "--max-cost",
            paramLabel = "USD",
            description = "Stop the batch when it has spent this many dollars.")
    @Nullable
    Double maxCost;

    @Option(names = "--estimate", description = "Call no model, and say what the batch is likely to use and cost.")
    boolean estimate;

    @Option(names = "--junit", paramLabel = "F", description = "Write JUnit XML, a test case for each run.")
    @Nullable
    Path junit;

    @Option(
            names = "--save",
            paramLabel = "F",
            description = "Write the runs, with outcomes and scores, as JSON Lines.")
    @Nullable
    Path save;

    @Mixin
    Documents documents;

    @Mixin
    Output output;

    @Mixin
    Target target;

    @Override
    public Integer call() throws IOException {
        if (estimate && usesReport()) {
            throw new BadInput(
                    "--estimate plays nothing, so it cannot go with --junit, --save, --markdown, --html or --baseline.");
        }
        SuiteBundle bundle = SuiteBundle.collect(suite);
        List<Path> inputs =
                bundle.files().keySet().stream().map(suite::resolveSibling).toList();
        Optional<OutputFile> junitFile = Optional.ofNullable(junit).map(path -> new OutputFile(path, inputs));
        Optional<OutputFile> runsFile = Optional.ofNullable(save).map(path -> new OutputFile(path, inputs));
        documents.prepare(inputs);
        List<ModelRef> models =
                agentModels.stream().map(String::strip).map(ModelRef::parse).toList();
        if (target.needsStart()) {
            // The server checks it too, but nobody should wait for a start to hear of a slip.
            new SuiteLoader(bundle, new OfflineLibrary())
                    .load(new Selection(profile, trials, caseGlob, List.of(), new Cast(models, false, null)));
        }

        ObjectNode request = Json.object()
                .put("profile", profile)
                .put("trials", trials)
                .put("case", caseGlob)
                .put("label", label)
                .put("max_cost", maxCost);
        if (!models.isEmpty()) {
            request.set("agent_models", Json.tree(models));
        }
        if (estimate) {
            Estimate likely = BatchEstimate.of(target.connect(), bundle, request);
            output.print(() -> Json.bytes(likely), () -> CostText.of(likely));
            return Exit.OK;
        }
        AttendedBatch batch = new AttendedBatch(target);
        baseline.find(
                batch.api(),
                () -> SuiteLoader.nameOf(bundle.document()),
                models.stream().map(ModelRef::toString).toList());
        byte[] json = batch.play(bundle, request);
        if (output.isJson() && !usesReport()) {
            // Reading a large report takes as long as all else that this command does.
            Terminal.printJson(json);
            Terminal.note("Batch " + JsonTrees.member(json, "batch").asText());
            return Exit.of(Json.MAPPER.convertValue(JsonTrees.member(json, "gate"), Gate.Decision.class));
        }
        Report report = Json.read(json, Report.class);
        Conclusion conclusion = baseline.conclude(
                report, models.size() > 1 ? Json.read(json, Matrix.class).models() : List.of(), batch.api());
        output.print(() -> conclusion.json(json), conclusion::text);
        if (conclusion.notCompared() != null) {
            Terminal.note("rehearse: " + conclusion.notCompared());
        }
        junitFile.ifPresent(file -> file.write(content -> JUnitXml.write(report, content)));
        runsFile.ifPresent(file -> file.write(content -> {
            try (InputStream runs = batch.api().open("GET", "reports/" + report.batch() + "/runs", null)) {
                runs.transferTo(content);
            }
        }));
        if (documents.areWanted()) {
            RunSample runs = new RunSample();
            // Broken rules come before what a retry might have mended.
            report.runs().stream()
                    .sorted(Comparator.comparing(Result::retryable))
                    .forEach(run -> runs.add(run, attempt -> transcript(batch.api(), attempt)));
            documents.write(conclusion, runs);
        }
        Terminal.note("Batch " + report.batch());
        return Exit.of(conclusion.decision());
    }

    private boolean usesReport() {
        return junit != null || save != null || baseline.isNamed() || documents.areWanted();
    }

    /** A run that the platform lost has none. */
    private static Optional<Run> transcript(Api api, Result attempt) {
        JsonNode stored = api.get("runs/" + attempt.id());
        return stored.has("messages") ? Optional.of(Json.MAPPER.convertValue(stored, Run.class)) : Optional.empty();
    }
}
