package dev.rehearse.simulation.sandbox.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.scene.Toolbox;
import dev.rehearse.simulation.world.ToolAnswer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The tools with which a model works in a sandbox. */
public final class BuiltInTools implements Toolbox {
    private static final int MAX_GUIDE_CHARACTERS = 100_000;

    private final Scene scene;
    private final Sandbox sandbox;
    private final Premises premises;
    private final FileTools files;
    private final SearchTool search;
    private final String briefing;

    public BuiltInTools(Scene scene, Premises premises, SearchTool search) throws Ended, InterruptedException {
        this.search = search;
        this.scene = scene;
        this.sandbox = requireNonNull(scene.suite.sandbox());
        this.premises = premises;
        this.files = new FileTools(premises.workspace());
        Finished guide = premises.workspace().read("AGENTS.md");
        this.briefing = "You work in a git repository at " + Box.WORKSPACE + ", with no access to the internet."
                + (sandbox.site() == null ? "" : " Its site is served at " + premises.address() + ".")
                + (sandbox.api() == null ? "" : " Its API is at " + premises.address() + ".")
                + (guide.succeeded()
                        ? "\n\n<document name=\"AGENTS.md\">\n"
                                + Words.shorten(new String(guide.output().bytes(), UTF_8).strip(), MAX_GUIDE_CHARACTERS)
                                + "\n</document>"
                        : "");
    }

    @Override
    public String briefing() {
        return briefing;
    }

    @Override
    public List<ChatRequest.ToolOffer> offers() {
        return sandbox.tools().stream()
                .map(tool -> new ChatRequest.ToolOffer(
                        Words.name(tool),
                        BuiltInOffers.of(tool).description(),
                        BuiltInOffers.of(tool).parameters().definition()))
                .toList();
    }

    @Override
    public ToolAnswer call(String name, JsonNode args) throws Ended, InterruptedException {
        Sandbox.BuiltIn tool = Sandbox.BuiltIn.valueOf(name.toUpperCase(Locale.ROOT));
        JsonNode given = args instanceof ObjectNode members ? members.deepCopy().removeNulls() : args;
        Optional<String> misfit = BuiltInOffers.of(tool).parameters().misfit(given);
        if (misfit.isPresent()) {
            return ToolAnswer.error("invalid arguments: " + misfit.get());
        }
        long began = System.nanoTime();
        ToolAnswer answer = switch (tool) {
            case READ -> files.read(given);
            case EDIT -> files.edit(given);
            case LIST -> files.list(given);
            case GREP -> files.grep(given);
            case RUN -> run(given.path("command").asText());
            case SEARCH -> search.search(given.path("query").asText());
        };
        if (tool == Sandbox.BuiltIn.EDIT || tool == Sandbox.BuiltIn.RUN) {
            search.expectChanges();
        }
        if (tool != Sandbox.BuiltIn.SEARCH) {
            scene.time.charge(Duration.ofNanos(System.nanoTime() - began));
        }
        return answer;
    }

    @Override
    public void check() throws Ended, InterruptedException {
        premises.check();
    }

    private ToolAnswer run(String line) throws Ended, InterruptedException {
        Duration limit = Collections.min(List.of(sandbox.resources().commandTime(), scene.time.remaining()));
        Finished finished = premises.workspace().run(Command.shell(line), limit);
        String report =
                ("the command " + finished.ending() + "\n" + finished.output().text()).strip();
        return finished.succeeded() ? FileTools.said(report) : ToolAnswer.error(report);
    }
}
