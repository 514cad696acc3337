package dev.rehearse.cli;

import com.sun.net.httpserver.HttpServer;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Touches what commands usually load, without a platform. The build runs it to make a class-data archive. */
final class ClassWarmup {
    private ClassWarmup() {}

    public static void main(String... args) throws IOException {
        Path folder = Files.createTempDirectory("rehearse-warmup");
        Path suite = folder.resolve("suite.yaml");
        Path junit = folder.resolve("junit.xml");
        Rehearse.execute("init", suite.toString());
        Rehearse.execute("validate", suite.toString());
        Path rules = Files.writeString(
                folder.resolve("rules.yaml"),
                "rules: [{never: a, when: args.n > 1}, {call: a, after: b}, {expect: size(calls) > 0}]");
        Path runs = Files.writeString(folder.resolve("runs.jsonl"), """
                {"calls": [{"tool": "a", "args": {"n": 2}}]}
                {"messages": [{"role": "user", "content": "Hi."}]}
                """);
        Rehearse.execute("check", rules.toString(), runs.toString());
        Rehearse.execute("check", rules.toString(), runs.toString(), "--json");
        HttpServer server = answering(finishedBatch(suite));
        Rehearse.execute(
                "run",
                suite.toString(),
                "--junit",
                junit.toString(),
                "--server",
                "http://127.0.0.1:" + server.getAddress().getPort());
        server.stop(0);
        try (Stream<Path> written = Files.list(folder)) {
            for (Path file : written.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }

    /** A report holds enough to serve as every answer that a run command reads. */
    private static byte[] finishedBatch(Path file) {
        Suite suite = new SuiteLoader(SuiteBundle.collect(file), Library.NONE).validate();
        Run run = Run.builder("warmup").timing(Instant.now(), 0L).build();
        BatchInfo batch = new BatchInfo(
                UUID.randomUUID(),
                BatchInfo.Kind.RUN,
                "",
                "",
                "",
                null,
                null,
                Instant.now(),
                1,
                suite.gate(),
                suite.checkNames(),
                suite.criteria(),
                Map.of(),
                List.of(),
                List.of(),
                0,
                List.of());
        return Json.bytes(Report.of(batch, true, List.of(new Grading(run, suite.rulesOf(suite.caseOf(0))).result())));
    }

    private static HttpServer answering(byte[] body) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
        return server;
    }
}
