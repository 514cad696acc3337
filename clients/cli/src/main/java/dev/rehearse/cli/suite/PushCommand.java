package dev.rehearse.cli.suite;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.suite.SuiteBundle;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Make a suite the server's current version, to which its schedule applies.")
public final class PushCommand implements Runnable {
    @Parameters(paramLabel = "SUITE")
    Path file;

    @Mixin
    Output output;

    @Mixin
    Target target;

    @Override
    public void run() {

        JsonNode pushed =
                SuiteUpload.send(target.connect(), SuiteBundle.collect(file).whollyCloned(), true);
        pushed.path("warnings").forEach(warning -> Terminal.note("warning: " + warning.asText()));

        output.print(
                pushed,
                "Pushed " + pushed.path("name").asText() + ", version "
                        + pushed.path("version").asText());
    }
}
