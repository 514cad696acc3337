package dev.rehearse.core.expression;

import java.util.List;

/** Where an expression stands, which decides the names that it can read. */
public enum Scope {
    TOOL("state", "args", "vars"),
    RESPONSE("body", "events", "headers", "status"),
    CALL("tool", "args", "result", "ok", "last_user_message", "member", "vars"),
    RUN(
            "state",
            "state_before",
            "calls",
            "messages",
            "answer",
            "vars",
            "usage",
            "recorded",
            "diff",
            "requests",
            "journey",
            "team");

    private final String names;

    Scope(String... names) {
        this.names = String.join(" ", names);
    }

    public List<String> variables() {
        return List.of(names.split(" "));
    }
}
