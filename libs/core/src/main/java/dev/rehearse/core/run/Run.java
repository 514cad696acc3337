package dev.rehearse.core.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What happened in one conversation, however it was come by. Its JSON is a line of a run file. The trees that it
 * holds are shared, and never changed.
 *
 * @param calls the agent's steps; null when they could not be seen
 * @param page an accessibility snapshot of the page that the agent left
 * @param screenshots pictures of that page: by their hashes once it is stored, and until then perhaps in base64
 * @param usage the agent's own
 * @param overhead what the other roles used (customer, judge)
 * @param endDetail why it ended, where that was a limit or an error
 * @param unsaid how many scripted lines the agent's exit left unsaid
 * @param notes what a reader should know about how it was played
 */
public record Run(
        String id,
        @JsonProperty("case") String caseName,
        int trial,
        List<JsonNode> messages,
        @Nullable List<Call> calls,
        @Nullable JsonNode stateBefore,
        @Nullable JsonNode state,
        @Nullable String page,
        @Nullable List<String> screenshots,
        @Nullable SandboxRecord sandbox,
        @Nullable Journey journey,
        @Nullable Teamwork team,
        @Nullable JsonNode vars,
        @Nullable JsonNode recorded,
        @Nullable Setup setup,
        @Nullable Usage usage,
        @Nullable Map<String, Usage> overhead,
        Ending ended,
        @Nullable Fault fault,
        @Nullable String endDetail,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int unsaid,
        @Nullable List<String> notes,
        @Nullable Instant startedAt,
        @Nullable Long durationMs) {

    public static Builder builder(String id) {
        return new Builder(id);
    }

    public Builder toBuilder() {
        return new Builder(id)
                .trial(caseName, trial)
                .messages(messages)
                .calls(calls)
                .states(stateBefore, state)
                .page(page)
                .screenshots(screenshots)
                .sandbox(sandbox)
                .journey(journey)
                .team(team)
                .vars(vars)
                .recorded(recorded)
                .setup(setup)
                .usage(usage)
                .overhead(overhead)
                .ended(ended, fault, endDetail)
                .unsaid(unsaid)
                .notes(notes)
                .timing(startedAt, durationMs);
    }

    /** @param at stands in for a start that it does not record */
    public Run storedAs(UUID storedId, Instant at) {
        return toBuilder()
                .id(storedId.toString())
                .timing(requireNonNullElse(startedAt, at).truncatedTo(ChronoUnit.MILLIS), durationMs)
                .build();
    }

    /** Said in the run's JSON, where messages without calls would otherwise mean that there were none. */
    @JsonProperty(value = "calls_unseen", access = JsonProperty.Access.READ_ONLY)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    public boolean callsUnseen() {
        return calls == null;
    }

    /** Ours say which limit it was. A recorded run's were another tool's, and are for ends_deliberately to judge. */
    public boolean failedAtALimit() {
        return ended == Ending.LIMIT && endDetail != null;
    }

    /** The calls that were seen. */
    public List<Call> steps() {
        return calls == null ? List.of() : calls;
    }

    /** Input plus output, of every role. */
    public long tokens() {
        return (usage == null ? 0 : usage.tokens())
                + (overhead == null
                        ? 0
                        : overhead.values().stream().mapToLong(Usage::tokens).sum());
    }

    /** The agent's last text, parsed where it is JSON. */
    public JsonNode answer() {
        return Json.parseOrText(Messages.lastText(messages, Messages.ASSISTANT, messages.size()));
    }

    public List<String> customerLines() {
        return messages.stream()
                .filter(message -> Messages.isFrom(Messages.USER, message))
                .map(Messages::text)
                .filter(line -> !line.isBlank())
                .toList();
    }

    /** Starts as the first trial of a case of its own, with no messages, no calls and an unknown ending. */
    public static final class Builder {
        private String id;
        private @Nullable String caseName;
        private int trial = 1;
        private List<JsonNode> messages = List.of();
        private @Nullable List<Call> calls = List.of();
        private @Nullable JsonNode stateBefore;
        private @Nullable JsonNode state;
        private @Nullable String page;
        private @Nullable List<String> screenshots;
        private @Nullable SandboxRecord sandbox;
        private @Nullable Journey journey;
        private @Nullable Teamwork team;
        private @Nullable JsonNode vars;
        private @Nullable JsonNode recorded;
        private @Nullable Setup setup;
        private @Nullable Usage usage;
        private @Nullable Map<String, Usage> overhead;
        private Ending ended = Ending.UNKNOWN;
        private @Nullable Fault fault;
        private @Nullable String endDetail;
        private int unsaid;
        private @Nullable List<String> notes;
        private @Nullable Instant startedAt;
        private @Nullable Long durationMs;

        private Builder(String id) {
            this.id = id;
        }

        public Builder id(String id) {
            this.id = id;
            return this;
        }

        public Builder trial(@Nullable String caseName, int trial) {
            this.caseName = caseName;
            this.trial = trial;
            return this;
        }

        public Builder messages(List<JsonNode> messages) {
            this.messages = List.copyOf(messages);
            return this;
        }

        public Builder calls(@Nullable List<Call> calls) {
            this.calls = calls == null ? null : List.copyOf(calls);
            return this;
        }

        public Builder states(@Nullable JsonNode before, @Nullable JsonNode after) {
            this.stateBefore = before;
            this.state = after;
            return this;
        }

        public Builder page(@Nullable String page) {
            this.page = page;
            return this;
        }

        public Builder screenshots(@Nullable List<String> screenshots) {
            this.screenshots = screenshots == null || screenshots.isEmpty() ? null : List.copyOf(screenshots);
            return this;
        }

        public Builder sandbox(@Nullable SandboxRecord sandbox) {
            this.sandbox = sandbox;
            return this;
        }

        public Builder journey(@Nullable Journey journey) {
            this.journey = journey;
            return this;
        }

        public Builder team(@Nullable Teamwork team) {
            this.team = team;
            return this;
        }

        public Builder vars(@Nullable JsonNode vars) {
            this.vars = vars;
            return this;
        }

        public Builder recorded(@Nullable JsonNode recorded) {
            this.recorded = recorded;
            return this;
        }

        public Builder setup(@Nullable Setup setup) {
            this.setup = setup;
            return this;
        }

        public Builder usage(@Nullable Usage usage) {
            this.usage = usage;
            return this;
        }

        public Builder overhead(@Nullable Map<String, Usage> overhead) {
            this.overhead = overhead == null || overhead.isEmpty() ? null : overhead;
            return this;
        }

        public Builder ended(Ending ended, @Nullable Fault fault, @Nullable String detail) {
            this.ended = ended;
            this.fault = fault;
            this.endDetail = detail;
            return this;
        }

        public Builder unsaid(int unsaid) {
            this.unsaid = unsaid;
            return this;
        }

        public Builder notes(@Nullable Collection<String> notes) {
            this.notes = notes == null || notes.isEmpty() ? null : List.copyOf(notes);
            return this;
        }

        public Builder timing(@Nullable Instant startedAt, @Nullable Long durationMs) {
            this.startedAt = startedAt;
            this.durationMs = durationMs;
            return this;
        }

        public Run build() {
            return new Run(
                    id,
                    requireNonNullElse(caseName, id),
                    trial,
                    messages,
                    calls,
                    stateBefore,
                    state,
                    page,
                    screenshots,
                    sandbox,
                    journey,
                    team,
                    vars,
                    recorded,
                    setup,
                    usage,
                    overhead,
                    ended,
                    fault,
                    endDetail,
                    unsaid,
                    notes,
                    startedAt,
                    durationMs);
        }
    }
}
