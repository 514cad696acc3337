package dev.rehearse.cli.operate;

import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Copy the stopped local platform's data and keys to a file that only you can read.")
public final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A ZIP file that does not exist yet.")
    Path file;

    @Mixin
    Output output;

    @Override
    public Integer call() throws InterruptedException, IOException {
        Home home = Home.fromEnvironment();
        StoppedHome.use(home, () -> HomeArchive.write(home, file));
        output.print(
                Json.object().put("file", file.toString()).put("bytes", Files.size(file)),
                "Backed up " + home.folder() + " to " + file + ". It holds every key, so keep it as you would them.");
        return Exit.OK;
    }
}
