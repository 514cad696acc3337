package dev.rehearse.cli.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Add, list or remove projects.")
public final class ProjectCommand {
    private static final String MASK = "Mask e-mail addresses, phone numbers and card numbers before they are stored.";

    @Command(description = "Add a project.")
    void add(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--mask", description = MASK) boolean mask,
            @Mixin Output output,
            @Mixin Target target) {
        output.print(
                target.connect()
                        .post(
                                "projects",
                                Json.bytes(Json.object().put("name", name).put("mask", mask))),
                "Added the project " + name + ". Make its first key with: rehearse key add --project " + name);
    }

    @Command(description = "Change a project's masking or limits.")
    void set(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--mask", negatable = true, description = MASK) @Nullable Boolean mask,
            @Option(
                            names = "--worker-share",
                            paramLabel = "SHARE",
                            description = "The part of each worker's slots that it may hold, such as 0.25, or none.")
                    @Nullable
                    String share,
            @Option(
                            names = "--monthly-spend",
                            paramLabel = "USD",
                            description = "The dollars that its model calls may cost in a calendar month, or none.")
                    @Nullable
                    String spend,
            @Mixin Output output,
            @Mixin Target target) {
        if (mask == null && share == null && spend == null) {
            throw new BadInput("Give --mask, --no-mask, --worker-share or --monthly-spend.");
        }
        ObjectNode changes = Json.object().put("mask", mask);
        putLimit(changes, "worker_share", share);
        putLimit(changes, "monthly_spend", spend);
        JsonNode project = target.connect().post("projects/" + Api.escaped(name), Json.bytes(changes));
        output.print(
                project,
                "Masking is " + (project.path("mask").asBoolean() ? "on" : "off") + " for what " + name
                        + " stores from now on. Its share of workers: "
                        + project.path("worker_share").asText("no limit") + ". Its dollars a month: "
                        + project.path("monthly_spend").asText("no limit") + ".");
    }

    private static void putLimit(ObjectNode changes, String name, @Nullable String given) {
        if (given != null) {
            changes.set(name, given.equalsIgnoreCase("none") ? null : Json.parseOrText(given));
        }
    }

    @Command(description = "List the projects.")
    void list(@Mixin Output output, @Mixin Target target) {
        output.list(
                target.connect().list("projects"),
                "name",
                "mask",
                "worker_share",
                "monthly_spend",
                "spent_this_month",
                "created_at");
    }

    @Command(description = "Remove a project, with its keys, suites, threads and results.")
    void remove(@Parameters(paramLabel = "NAME") String name, @Mixin Output output, @Mixin Target target) {
        target.connect().delete("projects/" + Api.escaped(name));
        output.print(Json.object().put("removed", name), "Removed the project " + name + ".");
    }
}
