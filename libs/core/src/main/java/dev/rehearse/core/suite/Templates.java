package dev.rehearse.core.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.ShellWords;
import dev.rehearse.core.text.Words;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills {@code {{vars.NAME}}} into a case. Values are never read as templates or expressions themselves. */
final class Templates {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*vars\\.([^{}]+?)\\s*}}");
    private static final Pattern WITHOUT_PREFIX = Pattern.compile("\\{\\{\\s*(?:var\\.)?(\\w+)\\s*}}");
    private static final Pattern MENTION = Pattern.compile("\\bvars\\.(\\w+)");
    private static final Set<String> EXPRESSIONS = Set.of("expect", "when");

    private final Field entry;
    private final JsonNode vars;

    private Templates(Field entry, JsonNode vars) {
        this.entry = entry;
        this.vars = vars;
    }

    static Field fill(Field entry, JsonNode vars) {
        Templates templates = new Templates(entry, vars);
        ObjectNode filled = Json.object();
        entry.members()
                .forEach((key, member) -> filled.set(
                        key,
                        switch (key) {
                            case "vars" -> member.value();
                            case "name", "says", "goal" -> asText(templates.fill(member.value(), false));
                            case "verify" -> templates.fillCommands(member.value());
                            default -> templates.fill(member.value(), key.equals("rules"));
                        }));
        return entry.with(filled, entry.note());
    }

    /** The vars that templates and expressions in this part of a suite read. */
    static Set<String> mentioned(JsonNode part) {
        String text = Json.text(part);
        return Stream.concat(
                        MENTION.matcher(PLACEHOLDER.matcher(text).replaceAll(""))
                                .results(),
                        PLACEHOLDER.matcher(text).results())
                .map(mention -> mention.group(1))
                .collect(Collectors.toSet());
    }

    /** In a command, a value is one word of the shell, whatever it holds. */
    private JsonNode fillCommands(JsonNode verify) {
        if (verify.isArray()) {
            return Json.array()
                    .addAll(verify.valueStream().map(this::fillCommands).toList());
        }
        if (verify instanceof ObjectNode keys && keys.has("run")) {
            return ((ObjectNode) fill(keys, false)).set("run", fillCommands(keys.get("run")));
        }
        if (!verify.isTextual()) {
            return verify;
        }
        return TextNode.valueOf(PLACEHOLDER.matcher(verify.asText()).replaceAll(found -> {
            if (ShellWords.endsInQuotes(verify.asText().substring(0, found.start()))) {
                throw entry.problem("has " + found.group()
                        + " within quotes in a command. Leave them out: the value is quoted for you.");
            }
            return Matcher.quoteReplacement(ShellWords.quoted(Json.plain(value(found.group(1)))));
        }));
    }

    private JsonNode fill(JsonNode template, boolean inRules) {
        if (template.isArray()) {
            return Json.array()
                    .addAll(template.valueStream()
                            .map(item -> fill(item, inRules))
                            .toList());
        }
        if (template.isObject()) {
            ObjectNode filled = Json.object();
            template.forEachEntry((key, member) -> filled.set(
                    text(key),
                    inRules && EXPRESSIONS.contains(key) ? member : fill(member, inRules && key.equals("after"))));
            return filled;
        }
        if (!template.isTextual() || !template.asText().contains("{{")) {
            return template;
        }
        Matcher lone = PLACEHOLDER.matcher(template.asText());
        return lone.matches() ? value(lone.group(1)) : TextNode.valueOf(text(template.asText()));
    }

    private String text(String template) {
        Matcher slip = WITHOUT_PREFIX.matcher(template);
        while (slip.find()) {
            if (vars.has(slip.group(1))) {
                throw entry.problem("holds " + slip.group() + ", which would stay as it is. Did you mean {{vars."
                        + slip.group(1) + "}}?");
            }
        }
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(Json.plain(value(found.group(1)))));
    }

    static JsonNode lookUp(JsonNode vars, String name) {
        return vars.has(name) ? vars.get(name) : vars.at("/" + name.replace('.', '/'));
    }

    private JsonNode value(String name) {
        JsonNode value = lookUp(vars, name);
        if (value.isMissingNode()) {
            throw entry.problem("reads vars." + name + ", which is not there. "
                    + Words.hint(
                            name, vars.propertyStream().map(Map.Entry::getKey).toList()));
        }
        return value;
    }

    private static JsonNode asText(JsonNode value) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(Templates::asText).toList());
        }
        return value.isNumber() || value.isBoolean() ? TextNode.valueOf(value.asText()) : value;
    }
}
