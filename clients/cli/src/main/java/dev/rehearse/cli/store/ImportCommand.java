package dev.rehearse.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.check.RecordedRuns;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.Summary;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.cli.run.AttendedBatch;
import dev.rehearse.core.formats.Threads;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonTrees;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.text.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Store recorded runs, or customer threads.", sortOptions = false)
public final class ImportCommand implements Callable<Integer> {
    private static final int LARGE_FILE_BYTES = 1 << 20;

    @Parameters(paramLabel = "FILE", arity = "1..*")
    List<Path> files;

    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = "Check the runs against this pushed suite, and file them under it.")
    @Nullable
    String suite;

    @Option(
            names = "--sample",
            paramLabel = "SHARE",
            description = "The share of the runs that its judge scores. Default: judge.sample, or 1.")
    @Nullable
    Double sample;

    @Option(names = "--label", paramLabel = "L", description = "A name for the batch.")
    @Nullable
    String label;

    @Option(names = "--threads", description = "The files hold customer threads, for suites to replay.")
    boolean threads;

    @Option(names = "--tag", paramLabel = "TAG", description = "Tag the threads. May be repeated.")
    List<String> tags = new ArrayList<>();

    @Option(names = "--replace", description = "Overwrite stored threads that have the same ids.")
    boolean replace;

    @Mixin
    Output output;

    @Mixin
    Target target;

    @Override
    public Integer call() throws IOException {
        if (threads ? suite != null || sample != null || label != null : replace || !tags.isEmpty()) {
            throw new BadInput("--tag and --replace go with --threads. --suite, --sample and --label go without it.");
        }
        return threads ? importThreads() : importRuns();
    }

    private int importRuns() throws IOException {
        Optional<ObjectNode> unread = uploadUnread();
        ObjectNode imported = unread.isPresent() ? unread.get() : uploadRead();
        imported.path("problems").forEach(problem -> Terminal.note("not imported: " + problem.asText()));

        String text = "Read " + Words.count(imported.path("runs").asLong(), "run") + ", and stored the "
                + imported.path("added") + " that were new.";
        if (imported.hasNonNull("batch")) {
            String batch = imported.path("batch").asText();
            byte[] json = new AttendedBatch(target).await(batch);
            if (output.isJson()) {
                imported.set("totals", JsonTrees.member(json, "totals"));
            } else {
                Report report = Json.read(json, Report.class);
                text += suite == null
                        ? " They are under the suite '" + report.suite() + "', unchecked."
                        : "\n\n" + Summary.of(report);
            }
            Terminal.note("Batch " + batch);
        }
        output.print(imported, text);
        return imported.path("problems").isEmpty() ? Exit.OK : Exit.INCONCLUSIVE;
    }

    /** The server reads every format, so reading one large file here as well would only double the wait. */
    private Optional<ObjectNode> uploadUnread() throws IOException {
        Path file = files.getFirst();
        long size = files.size() == 1 && Files.isRegularFile(file) ? Files.size(file) : 0;
        if (size < LARGE_FILE_BYTES || size > TextFiles.MAX_BYTES) {
            return Optional.empty();
        }
        byte[] content = TextFiles.read(file);
        try {
            return Optional.of(
                    upload(file, target.isLocal() || TextFiles.isGzipped(content) ? content : gzipped(content)));
        } catch (BadInput refused) {
            // Nothing was stored. The server gives up on a file with many broken records, whose others can still be
            // sent.
            return Optional.empty();
        }
    }

    /** The files go up as one, so that they make one batch. */
    private ObjectNode uploadRead() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        List<String> problems;
        try (PrintStream lines = new PrintStream(new QuickGzip(packed), false, UTF_8)) {
            problems = RecordedRuns.read(files, run -> {
                lines.writeBytes(Json.bytes(run));
                lines.write('\n');
                if (packed.size() > TextFiles.MAX_BYTES) {
                    throw new BadInput("Gzipped, these runs are larger than the limit of " + (TextFiles.MAX_BYTES >> 20)
                            + " MB. Import fewer at a time.");
                }
            });
        }
        ObjectNode imported = upload(null, packed.toByteArray());
        problems.forEach(imported.withArrayProperty("problems")::add);
        return imported;
    }

    private ObjectNode upload(@Nullable Path file, byte[] content) {
        return (ObjectNode) target.connect()
                .post(
                        "imports?file=" + parameter(file) + "&suite=" + parameter(suite) + "&label=" + parameter(label)
                                + "&sample=" + parameter(sample) + "&judge_model="
                                + parameter(Target.variable("REHEARSE_JUDGE_MODEL")),
                        content);
    }

    private static byte[] gzipped(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (QuickGzip gzip = new QuickGzip(packed)) {
            gzip.write(content);
        }
        return packed.toByteArray();
    }

    private int importThreads() {
        // All are read first, so that a wrong file stops the import before any is stored. The server stores a
        // file whole or not at all, so a large first one is left to it.
        files.stream()
                .skip(files.getFirst().toFile().length() > LARGE_FILE_BYTES ? 1 : 0)
                .forEach(file -> Threads.read(file.toString(), TextFiles.read(file)));
        Api api = target.connect();
        String options = "&replace=" + replace
                + tags.stream().map(tag -> "&tag=" + Api.escaped(tag)).collect(joining());
        int read = 0;
        int added = 0;
        for (Path file : files) {
            JsonNode imported = api.post("threads?file=" + parameter(file) + options, TextFiles.read(file));
            read += imported.path("threads").asInt();
            added += imported.path("added").asInt();
        }
        output.print(
                Json.object().put("threads", read).put("added", added),
                "Stored " + Words.count(read, "thread") + ", " + added + " of them new.");
        return Exit.OK;
    }

    private static String parameter(@Nullable Object value) {
        return value == null ? "" : Api.escaped(value.toString());
    }

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream packed) throws IOException {
            super(packed, 1 << 16);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
