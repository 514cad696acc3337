package dev.rehearse.simulation.team;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.core.suite.TeamMember;
import dev.rehearse.core.text.Words;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one member wants another to get. */
record Letter(String to, String text, @Nullable JsonNode proposal) {
    private static final Pattern FENCED = Pattern.compile("(?s)```(?:json)?(.*)```");

    /** From the arguments of the message tool. Some models give the proposal as text that holds JSON. */
    static Letter ofCall(JsonNode args) {
        JsonNode given = args.path("proposal");
        JsonNode proposal = given.isTextual()
                ? Json.parse(given.asText()).filter(JsonNode::isContainerNode).orElse(given)
                : given;
        String text = args.hasNonNull("text") ? Json.plain(args.get("text")) : args.isObject() ? "" : Json.plain(args);
        return new Letter(
                Words.shorten(args.path("to").asText(""), 100), text, args.hasNonNull("proposal") ? proposal : null);
    }

    /** From a member's last words. Where it owes a proposal, they are that proposal. */
    static Letter ofAnswer(String to, String words, TeamMember sender) {
        Matcher fenced = FENCED.matcher(words.strip());
        return Json.parse(fenced.matches() ? fenced.group(1) : words)
                .filter(proposal -> sender.proposal() != null)
                .map(proposal -> new Letter(to, "", proposal))
                .orElseGet(() -> new Letter(to, words, null));
    }

    /** Why the sender's schema refuses it, if it does. */
    Optional<String> misfit(TeamMember sender) {
        JsonSchema schema = sender.proposal();
        if (schema == null) {
            return Optional.empty();
        }
        return proposal == null
                ? Optional.of("it has no proposal, and " + sender.name() + " must give one")
                : schema.misfit(proposal).map(why -> "the proposal does not fit its schema: " + why);
    }

    /** As its reader gets it. */
    String body() {
        String body = (text + (proposal == null ? "" : "\n\nProposal: " + Json.text(proposal))).strip();
        return body.isEmpty() ? "(nothing)" : body;
    }
}
