package dev.rehearse.simulation.sandbox.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.core.text.PathGlob;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.sandbox.Workspace;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.change.Patch;
import dev.rehearse.simulation.sandbox.template.BaseGit;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.scene.Ended;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Brings an agent's change into a fresh workspace, and puts the suite's own tests beside it. */
public final class Handover {
    private static final String APPLY = "git apply --whitespace=nowarn";
    private static final String REVEAL = "git read-tree \"$1\"; git checkout-index --force -z --stdin";
    private static final Pattern CHECKING_SCRIPT = Pattern.compile("(pre|post)?(test|e2e|check|verify|lint).*");

    private Handover() {}

    public static void carry(
            Patch change, Template template, Sandbox sandbox, Workspace fresh, Collection<String> notes)
            throws Ended, InterruptedException {
        Predicate<String> isTest =
                path -> PathGlob.matchesAny(sandbox.hidden(), path) || PathGlob.matchesAny(sandbox.guarded(), path);
        List<String> setAside =
                new ArrayList<>(change.paths().stream().filter(isTest).toList());
        Patch carried = change.without(isTest);
        Map<String, JsonNode> manifests = new HashMap<>();
        for (String path : carried.paths()) {
            if (!sandbox.guarded().isEmpty() && PathGlob.matches("package.json", path)) {
                manifests.put(path, manifest(fresh, path));
            }
        }
        if (!carried.parts().isEmpty()) {
            BaseGit.run(
                    fresh.box(),
                    BaseGit.reading(APPLY).reading(carried.bytes()),
                    Fault.PLATFORM,
                    "the change could not be carried over");
        }
        if (!template.hidden().isEmpty()) {
            BaseGit.run(
                    fresh.box(),
                    BaseGit.reading(REVEAL, template.tree()).reading(BaseGit.listed(template.hidden())),
                    Fault.PLATFORM,
                    "the hidden files could not be put back");
        }
        for (Map.Entry<String, JsonNode> before : manifests.entrySet()) {
            if (restoreScripts(fresh, before.getKey(), before.getValue())) {
                setAside.add("the test scripts of " + before.getKey());
            }
        }
        if (!setAside.isEmpty()) {
            notes.add("the verification ran without the agent's changes to "
                    + Words.shorten(String.join(", ", setAside), 500));
        }
    }

    /** A package.json is the agent's to change, but it also says what npm test runs. Returns whether that had changed. */
    private static boolean restoreScripts(Workspace fresh, String path, JsonNode before)
            throws Ended, InterruptedException {
        ObjectNode original = checkingScripts(before);
        if (original.isEmpty()
                || !(manifest(fresh, path) instanceof ObjectNode after)
                || checkingScripts(after).equals(original)) {
            return false;
        }
        ObjectNode scripts = after.get("scripts") instanceof ObjectNode present ? present : after.putObject("scripts");
        checkingScripts(after).fieldNames().forEachRemaining(scripts::remove);
        scripts.setAll(original);
        Finished written = fresh.write(path, Json.bytes(after));
        if (!written.succeeded()) {
            throw Ended.inError(Fault.PLATFORM, "the test scripts could not be put back: cat " + written.account());
        }
        return true;
    }

    private static ObjectNode checkingScripts(JsonNode manifest) {
        ObjectNode scripts = Json.object();
        manifest.path("scripts").forEachEntry((name, script) -> {
            if (CHECKING_SCRIPT.matcher(name).matches()) {
                scripts.set(name, script);
            }
        });
        return scripts;
    }

    private static JsonNode manifest(Workspace workspace, String path) throws Ended, InterruptedException {
        return Json.parseOrText(new String(workspace.read(path).output().bytes(), UTF_8).replace("\uFEFF", ""));
    }
}
