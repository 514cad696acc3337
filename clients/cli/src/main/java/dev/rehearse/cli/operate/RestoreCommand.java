package dev.rehearse.cli.operate;

import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Fill an empty home from a backup.")
public final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "What backup wrote.")
    Path file;

    @Mixin
    Output output;

    @Override
    public Integer call() throws InterruptedException {
        Home home = Home.fromEnvironment();
        StoppedHome.use(home, () -> HomeArchive.restore(file, home));
        output.print(
                Json.object().put("home", home.folder().toString()),
                "Restored " + file + " to " + home.folder() + ". Start it with: rehearse up");
        return Exit.OK;
    }
}
