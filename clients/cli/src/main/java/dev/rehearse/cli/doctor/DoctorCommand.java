package dev.rehearse.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.platform.PlatformTrouble;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Check this machine, and the platform if one is up or named. It starts none, and calls no model.",
        footer = "%nExit status: 0 no problem, 1 a problem.")
public final class DoctorCommand implements Callable<Integer> {
    record Findings(boolean ok, List<Diagnosis> checks) {}

    @Mixin
    Output output;

    @Mixin
    Target target;

    @Override
    public Integer call() throws InterruptedException {
        List<Diagnosis> checks = new ArrayList<>(new MachineChecks(Home.fromEnvironment()).all());
        try {
            checks.addAll(
                    target.needsStart()
                            ? List.of(Diagnosis.ok("platform", "none is up, so none was checked"))
                            : new PlatformChecks(target.connect()).all());
        } catch (BadInput | PlatformTrouble e) {
            checks.add(Diagnosis.problem(
                    "platform",
                    String.valueOf(e.getMessage()),
                    "Check the address and the key, and that the scheduler and PostgreSQL are up."));
        }
        boolean ok = checks.stream().noneMatch(check -> check.status() == Diagnosis.Status.PROBLEM);
        output.print(
                () -> Json.bytes(new Findings(ok, checks)),
                () -> checks.stream().map(Diagnosis::text).collect(joining("\n")));
        return ok ? Exit.OK : Exit.FAILED;
    }
}
