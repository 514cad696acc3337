package dev.rehearse.cli;

import dev.rehearse.cli.check.BacktestCommand;
import dev.rehearse.cli.check.CheckCommand;
import dev.rehearse.cli.compare.CompareCommand;
import dev.rehearse.cli.doctor.DoctorCommand;
import dev.rehearse.cli.fixture.FixtureCommand;
import dev.rehearse.cli.judge.JudgeCommand;
import dev.rehearse.cli.operate.BackupCommand;
import dev.rehearse.cli.operate.DeadLetterCommand;
import dev.rehearse.cli.operate.EncryptionCommand;
import dev.rehearse.cli.operate.RecoverCommand;
import dev.rehearse.cli.operate.RestoreCommand;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.AttachCommand;
import dev.rehearse.cli.platform.PlatformTrouble;
import dev.rehearse.cli.platform.UpCommand;
import dev.rehearse.cli.run.DemoCommand;
import dev.rehearse.cli.run.RunCommand;
import dev.rehearse.cli.store.ConnectionCommand;
import dev.rehearse.cli.store.ImportCommand;
import dev.rehearse.cli.store.KeyCommand;
import dev.rehearse.cli.store.PriceCommand;
import dev.rehearse.cli.store.ProjectCommand;
import dev.rehearse.cli.suite.InitCommand;
import dev.rehearse.cli.suite.PushCommand;
import dev.rehearse.cli.suite.SchemaCommand;
import dev.rehearse.cli.validate.ValidateCommand;
import dev.rehearse.core.input.BadInput;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "rehearse",
        description = "Tests AI agents.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Rehearse.Version.class,
        footer = "%nExit status: 0 the gate passed, 1 it failed, 2 bad input or usage, 3 inconclusive.")
public final class Rehearse {
    private static final List<Map.Entry<String, Supplier<Object>>> COMMANDS = List.of(
            Map.entry("demo", () -> new DemoCommand()),
            Map.entry("up", () -> new UpCommand()),
            Map.entry("attach", () -> new AttachCommand()),
            Map.entry("init", () -> new InitCommand()),
            Map.entry("validate", () -> new ValidateCommand()),
            Map.entry("schema", () -> new SchemaCommand()),
            Map.entry("run", () -> new RunCommand()),
            Map.entry("check", () -> new CheckCommand()),
            Map.entry("backtest", () -> new BacktestCommand()),
            Map.entry("compare", () -> new CompareCommand()),
            Map.entry("judge", () -> new JudgeCommand()),
            Map.entry("fixture", () -> new FixtureCommand()),
            Map.entry("push", () -> new PushCommand()),
            Map.entry("import", () -> new ImportCommand()),
            Map.entry("connection", () -> new ConnectionCommand()),
            Map.entry("price", () -> new PriceCommand()),
            Map.entry("key", () -> new KeyCommand()),
            Map.entry("project", () -> new ProjectCommand()),
            Map.entry("doctor", () -> new DoctorCommand()),
            Map.entry("backup", () -> new BackupCommand()),
            Map.entry("restore", () -> new RestoreCommand()),
            Map.entry("recover", () -> new RecoverCommand()),
            Map.entry("encryption", () -> new EncryptionCommand()),
            Map.entry("dead-letter", () -> new DeadLetterCommand()));

    private Rehearse() {}

    public static void main(String... args) {
        System.exit(execute(args));
    }

    static int execute(String... args) {
        CommandLine cli = new CommandLine(new Rehearse());
        // Reading every command's annotations would slow each start, so only the one that is asked for is read.
        List<Map.Entry<String, Supplier<Object>>> named = COMMANDS.stream()
                .filter(command -> args.length > 0 && command.getKey().equals(args[0]))
                .toList();
        (named.isEmpty() ? COMMANDS : named)
                .forEach(command ->
                        cli.addSubcommand(command.getKey(), command.getValue().get()));
        cli.setExpandAtFiles(false).setExecutionExceptionHandler((failure, command, parsed) -> explain(failure));
        try {
            return cli.execute(args);
        } catch (Error e) {
            // The JVM's own status would be 1, which says that the gate failed.
            return explain(e);
        }
    }

    private static int explain(Throwable failure) {
        if (failure instanceof BadInput || failure instanceof PlatformTrouble) {
            Terminal.note("rehearse: " + failure.getMessage());
        } else {
            failure.printStackTrace(System.err);
        }
        return failure instanceof BadInput ? Exit.BAD_INPUT : Exit.INCONCLUSIVE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"rehearse " + Rehearse.class.getPackage().getImplementationVersion()};
        }
    }
}
