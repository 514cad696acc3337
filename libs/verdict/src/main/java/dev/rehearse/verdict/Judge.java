package dev.rehearse.verdict;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ModelFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has a model, or several that vote, score finished runs on a list of criteria. Safe to share between threads. */
public final class Judge {
    private final Suite.Judge settings;
    private final Rubric rubric;
    private final Duration timeLimit;
    private final String models;
    private final String identity;

    public Judge(Suite.Judge settings, List<Criterion> criteria, Duration timeLimit) {
        this(settings, new Rubric(criteria, settings.guidance()), timeLimit);
    }

    /** One that is shown a run's screenshots too. */
    public static Judge seeing(Suite.Judge settings, List<Criterion> criteria, Duration timeLimit) {
        return new Judge(settings, new Rubric(criteria, settings.guidance(), true), timeLimit);
    }

    private Judge(Suite.Judge settings, Rubric rubric, Duration timeLimit) {
        this.settings = settings;
        this.rubric = rubric;
        this.timeLimit = timeLimit;
        this.models = settings.models().stream().map(ModelRef::toString).collect(joining(", "));
        this.identity = Hashes.sha256(Json.bytes(List.of(settings, rubric.criteria, rubric.version)));
    }

    /**
     * Whatever goes wrong with a model is in the judging's error, never a score.
     *
     * @param connect called once for each voter, on this thread
     */
    public Judging judge(Evidence evidence, Function<ModelRef, ChatModel> connect) throws InterruptedException {
        Fitting fitting;
        try {
            fitting = Fitting.of(evidence, rubric, settings.budget());
        } catch (ModelFailure e) {
            return judging(Map.of(), e.reason(), Usage.NONE, List.of(), List.of());
        }
        List<Hearing> hearings = settings.models().stream()
                .map(model -> new Hearing(model, connect.apply(model), rubric, evidence, fitting.records()))
                .toList();
        Parallel.run(hearings.stream()
                .flatMap(hearing -> hearing.lanes(timeLimit).stream())
                .toList());

        List<Hearing.Heard> heard = hearings.stream().map(Hearing::heard).toList();
        List<String> notes = new ArrayList<>(fitting.notes());
        if (heard.size() > 1) {
            return voted(heard, notes);
        }
        Hearing.Heard only = heard.getFirst();
        notes.addAll(only.notes());
        return judging(only.opinions(), only.error(), only.usage(), notes, List.of());
    }

    /** The same for runs that this judge would be asked the same about, whatever their ids, times and usage. */
    public String cacheKey(Evidence evidence) {
        return Hashes.sha256((identity
                        + evidence.whole()
                        + String.join(" ", requireNonNullElse(evidence.run.screenshots(), List.of())))
                .getBytes(UTF_8));
    }

    private Judging voted(List<Hearing.Heard> heard, List<String> notes) {
        Ballot ballot = new Ballot(rubric.criteria, heard);
        notes.addAll(ballot.notes);
        Usage usage = heard.stream().map(Hearing.Heard::usage).reduce(Usage.NONE, Usage::plus);
        return ballot.undecided.isEmpty()
                ? judging(ballot.decided, null, usage, notes, ballot.votes())
                : judging(
                        Map.of(),
                        "the judges have no majority on " + String.join("; ", ballot.undecided),
                        usage,
                        notes,
                        ballot.votes());
    }

    private Judging judging(
            Map<String, Opinion> opinions,
            @Nullable String error,
            Usage usage,
            List<String> notes,
            List<Judging.Vote> votes) {
        Map<String, Judging.Score> scores = new LinkedHashMap<>();
        List<Judging.Deduction> deductions = new ArrayList<>();
        for (Criterion criterion : rubric.criteria) {
            Opinion opinion = opinions.get(criterion.name());
            if (opinion != null) {
                scores.put(criterion.name(), opinion.score());
                deductions.addAll(opinion.itemised(criterion));
            }
        }
        return new Judging(models, rubric.version, scores, error, usage, notes, deductions, votes, false, null);
    }
}
