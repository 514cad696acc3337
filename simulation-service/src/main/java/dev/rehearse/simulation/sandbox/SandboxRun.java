package dev.rehearse.simulation.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.rules.Verification;
import dev.rehearse.core.run.ApiCall;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.simulation.sandbox.change.Changes;
import dev.rehearse.simulation.sandbox.change.Patch;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.sandbox.verify.Camera;
import dev.rehearse.simulation.sandbox.verify.Handover;
import dev.rehearse.simulation.sandbox.verify.Verifier;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.world.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One attempt at a goal: opens a sandbox, lets the agent work in it, and has what it left verified. */
public final class SandboxRun implements Player, AutoCloseable {
    /** Makes the agent, once there is a place for it to work. */
    @FunctionalInterface
    public interface Hiring {
        Player hire(Premises premises, Template template) throws Ended, InterruptedException;
    }

    @FunctionalInterface
    public interface Preparing {
        Template template() throws Ended, InterruptedException;
    }

    private final Isolation isolation;
    private final Preparing preparing;
    private final Scene scene;
    private final Sandbox sandbox;
    private final Hiring hiring;
    private final Deque<Premises> opened = new ArrayDeque<>();
    private final List<ApiCall> requests = new ArrayList<>();
    private final List<SandboxRecord.Verified> verified = new ArrayList<>();
    private final List<String> screenshots = new ArrayList<>();
    private @Nullable Template template;
    private @Nullable Player agent;
    private @Nullable JsonNode stateBefore;
    private @Nullable JsonNode state;
    private @Nullable Patch patch;
    private List<String> ignored = List.of();
    private long readyMs;
    private boolean answered;

    SandboxRun(Isolation isolation, Preparing preparing, Scene scene, Hiring hiring) {
        this.isolation = isolation;
        this.preparing = preparing;
        this.scene = scene;
        this.sandbox = requireNonNull(scene.suite.sandbox());
        this.hiring = hiring;
    }

    @Override
    public void begin() throws Ended, InterruptedException {
        template = preparing.template();
        long began = System.nanoTime();
        Premises premises = open(scene.world, ApiCall.Phase.AGENT);
        premises.start();
        stateBefore = premises.state();
        agent = hiring.hire(premises, template);
        agent.begin();
        readyMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    }

    @Override
    public boolean answer() throws Ended, InterruptedException {
        boolean exited = requireNonNull(agent).answer();
        opened.getLast().check();
        answered = true;
        return exited;
    }

    @Override
    public void finish() throws Ended, InterruptedException {
        Premises premises = opened.getLast();
        try (premises) {
            Changes changes = new Changes(premises.workspace().box());
            patch = changes.patch(scene.notes);
            ignored = changes.ignored();
            requireNonNull(agent).finish();
            if (answered) {
                state = premises.state();
            }
        } finally {
            requests.addAll(premises.requests());
        }
        List<Verification> wanted = scene.suite.rulesOf(scene.played).stream()
                .flatMap(Rule::verifications)
                .toList();
        if (answered && !(wanted.isEmpty() && sandbox.screenshots().isEmpty())) {
            verify(requireNonNull(patch), wanted);
        }
    }

    @Override
    public void writeInto(Run.Builder run) {
        if (agent != null) {
            agent.writeInto(run);
        }
        if (stateBefore != null) {
            run.states(
                    stateBefore,
                    state != null
                            ? state
                            : MergePatch.apply(
                                    stateBefore, MergePatch.between(scene.world.firstState(), scene.world.state())));
        }
        run.screenshots(screenshots)
                .sandbox(new SandboxRecord(
                        sandbox.repo().snapshot().commit(),
                        readyMs,
                        template == null ? 0 : template.hidden().size(),
                        patch == null ? null : patch.files(),
                        ignored,
                        requests,
                        verified));
    }

    @Override
    public void close() {
        opened.forEach(Premises::close);
    }

    /** In a new box, which has nothing of the agent's but its diff. */
    private void verify(Patch change, List<Verification> wanted) throws Ended, InterruptedException {
        Premises premises = open(worldToVerifyIn(), ApiCall.Phase.VERIFICATION);
        try (premises) {
            Handover.carry(change, requireNonNull(template), sandbox, premises.workspace(), scene.notes);
            try {
                premises.start();
            } catch (Ended broken) {
                blameTheChange(broken, wanted);
                return;
            }
            for (Verification each : wanted) {
                verified.add(new Verifier(premises.workspace()).verify(each));
                checkUndisturbed(premises);
            }
            state = premises.state();
            screenshots.addAll(Camera.photograph(premises, sandbox.screenshots()));
        } finally {
            scene.notes.addAll(premises.notes());
            requests.addAll(premises.requests());
        }
    }

    /** What the agent tried out on the mock API must neither break the tests nor help them. */
    private World worldToVerifyIn() {
        return sandbox.api() != null && sandbox.freshData() ? scene.freshWorld() : scene.world;
    }

    /** A service that does not start is the agent's doing only if it starts once more without the change. */
    private void blameTheChange(Ended broken, List<Verification> wanted) throws Ended, InterruptedException {
        if (broken.fault != Fault.SUITE
                || wanted.isEmpty()
                || requireNonNull(patch).parts().isEmpty()) {
            throw broken;
        }
        try (Premises untouched = open(scene.freshWorld(), ApiCall.Phase.VERIFICATION)) {
            Handover.carry(new Patch(List.of()), requireNonNull(template), sandbox, untouched.workspace(), scene.notes);
            untouched.start();
        }
        String message = "with the agent's change, and only with it, " + broken.getMessage();
        wanted.forEach(each -> verified.add(
                new SandboxRecord.Verified(each.name(), each.run(), Outcome.FAIL, message, List.of(), "", 0)));
    }

    /** Nobody knows whether a check failed because of the change or because its surroundings gave out. */
    private static void checkUndisturbed(Premises premises) throws Ended, InterruptedException {
        try {
            premises.check();
        } catch (Ended ended) {
            throw Ended.inError(
                    requireNonNullElse(ended.fault, Fault.SUITE), "in the verification, " + ended.getMessage());
        }
    }

    private Premises open(World world, ApiCall.Phase phase) throws Ended {
        opened.add(new Premises(isolation, requireNonNull(template), sandbox, world, phase));
        return opened.getLast();
    }
}
