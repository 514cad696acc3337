package dev.rehearse.simulation.team;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.TeamMember;
import dev.rehearse.models.ChatRequest;

/** What a member is told about its team. */
final class Briefing {
    private Briefing() {}

    static String of(Agent.Team team, TeamMember member) {
        StringBuilder text = new StringBuilder("You are " + member.name() + ", in a team of "
                + team.members().stream().map(TeamMember::name).collect(joining(", ")) + ". ");
        if (team.lead().equals(member)) {
            text.append(
                    "You lead it: only you hear the user, and what you write outside the message tool goes to the user.");
        } else {
            text.append(
                    "When a member sends you a message, do the work and then answer in text, which goes back to that member.");
            if (member.proposal() != null) {
                text.append(" That answer must be only JSON that fits this schema: ")
                        .append(Json.text(member.proposal().definition()));
            }
        }
        return text.toString();
    }

    static ChatRequest.ToolOffer messageTool(TeamMember member) {
        ObjectNode parameters = Json.object().put("type", "object");
        ObjectNode properties = parameters.putObject("properties");
        ArrayNode required = parameters.putArray("required").add("to").add("text");
        properties.putObject("to").put("type", "string").set("enum", Json.tree(member.talksTo()));
        properties.putObject("text").put("type", "string");
        if (member.proposal() != null) {
            JsonNode schema = member.proposal().definition();
            // Within another schema, its references would lead elsewhere.
            properties.set(
                    "proposal",
                    schema.findValue("$ref") == null
                            ? schema
                            : Json.object()
                                    .put("type", "string")
                                    .put("description", "JSON that fits this schema: " + Json.text(schema)));
            required.add("proposal");
        }
        return new ChatRequest.ToolOffer(
                TeamMember.MESSAGE,
                "Send a message to another member of your team, who sees nothing else of your work. Their answer is the result.",
                parameters);
    }
}
