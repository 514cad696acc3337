package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;
import static dev.rehearse.core.shape.Key.required;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the members of {@code agent.team}. */
final class TeamReader {
    private static final int MAX_MEMBERS = 10;
    private static final Shape.Matching NAME =
            new Shape.Matching("[A-Za-z0-9_-]{1,64}", "a member's name: up to 64 letters, digits, _ and -");
    private static final Keys LIMITS = new Keys(
            "member_limits",
            Limits.KEYS.keys().stream()
                    .filter(key ->
                            List.of("calls", "tokens", "cost", "burn_rate").contains(key.name()))
                    .map(key -> optional(key.name(), key.shape(), key.description()))
                    .toList());
    private static final Keys MEMBER = new Keys(
            "member",
            required("name", NAME, "What the other members, rules and reports call it."),
            optional("model", ModelRef.SHAPE, "Its model, as CONNECTION/MODEL. By default the agent's."),
            optional(
                    "prompt",
                    SuiteBundle.TEXT_OR_FILE,
                    "Its system prompt, after the agent's: its text, or {file: PATH}."),
            optional("temperature", Shape.Plain.NUMBER, "By default the agent's."),
            optional(
                    "tools",
                    new Shape.Many(Shape.Plain.SCALAR),
                    "Names or globs of the tools that it may call. By default all."),
            optional("talks_to", new Shape.Many(NAME), "The members whom it may ask. By default all the others."),
            optional("proposal", Shape.Plain.MAPPING, "The JSON Schema of what it sends to other members."),
            optional("limits", LIMITS, "Its own ceilings. The suite's hold for all members together."));
    static final Shape SHAPE = new Shape.Many(MEMBER, MAX_MEMBERS);

    private TeamReader() {}

    static List<TeamMember> read(Field agent, SuiteBundle files, Library library) {
        List<Field> written = agent.get("team").array();
        if (written.size() < 2 || written.size() > MAX_MEMBERS) {
            throw agent.get("team")
                    .problem("must have from 2 to " + MAX_MEMBERS + " members, not " + written.size() + ".");
        }
        List<String> names = new ArrayList<>();
        for (Field member : written) {
            String name = NAME.read(MEMBER.check(member).get("name"));
            if (names.contains(name)) {
                throw member.get("name").at("two members are named '" + name + "'.");
            }
            names.add(name);
        }
        ModelRef usual = agent.get("model").ifPresent(model -> ModelRef.read(model, library));
        List<TeamMember> members = written.stream()
                .map(member -> new TeamMember(
                        member.get("name").text(),
                        member.get("model").present() || usual == null
                                ? ModelRef.read(member.get("model"), library)
                                : usual,
                        member.get("model").present(),
                        member.get("prompt").orElse(files::textOrFile, ""),
                        (member.get("temperature").present() ? member : agent)
                                .get("temperature")
                                .ifPresent(Field::number),
                        member.get("tools").orElse(tools -> tools.list(Field::label), List.of("*")),
                        talksTo(member, names),
                        member.get("proposal").ifPresent(Field::schema),
                        ceilings(LIMITS.check(member.get("limits")))))
                .toList();
        checkReach(members, written);
        return members;
    }

    private static List<String> talksTo(Field member, List<String> names) {
        List<String> others = names.stream()
                .filter(name -> !name.equals(member.get("name").text()))
                .toList();
        for (Field name : member.get("talks_to").items()) {
            if (!others.contains(name.text())) {
                throw name.problem("names '" + name.text() + "', which is not another member of the team. "
                        + Words.hint(name.text(), others));
            }
        }
        return member.get("talks_to")
                .orElse(named -> named.list(Field::text).stream().distinct().toList(), others);
    }

    private static TeamMember.Ceilings ceilings(Field written) {
        Limits limits = Limits.read(written);
        return new TeamMember.Ceilings(
                written.get("calls").present() ? limits.calls() : null,
                limits.tokens(),
                limits.cost(),
                limits.burnRate());
    }

    private static void checkReach(List<TeamMember> members, List<Field> written) {
        Set<String> reached = new HashSet<>(Set.of(members.getFirst().name()));
        for (int hops = 1; hops < members.size(); hops++) {
            members.stream()
                    .filter(member -> reached.contains(member.name()))
                    .forEach(member -> reached.addAll(member.talksTo()));
        }
        for (Field member : written) {
            if (!reached.contains(member.get("name").text())) {
                throw member.at("no message can reach '" + member.get("name").text() + "' from '"
                        + members.getFirst().name() + "', who leads. Add it to a member's talks_to.");
            }
        }
    }
}
