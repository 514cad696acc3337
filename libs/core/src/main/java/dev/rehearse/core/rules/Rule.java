package dev.rehearse.core.rules;

import dev.rehearse.core.run.Run;
import java.util.List;
import java.util.stream.Stream;

/** A named check that needs no model. It is broken when any of its clauses is. */
public record Rule(String name, List<Clause> clauses) {

    public Checked check(Run run) {
        return new RuleCheck(name, run).check(clauses);
    }

    /** Whether it says anything about what the agent achieved, and not only about its route. */
    public boolean guardsOutcome() {
        return clauses.stream()
                .anyMatch(clause -> !(clause instanceof Clause.OnDeeds)
                        && !(clause instanceof Clause.OnWorkspace)
                        && !(clause instanceof Clause.EndsDeliberately));
    }

    /** Its commands that a sandbox has to run. */
    public Stream<Verification> verifications() {
        return clauses.stream()
                .flatMap(clause ->
                        clause instanceof Clause.Verified(Verification each) ? Stream.of(each) : Stream.empty());
    }

    public boolean needsSandbox() {
        return clauses.stream()
                .anyMatch(clause -> clause instanceof Clause.Verified
                        || (clause instanceof Clause.OnWorkspace && !(clause instanceof Clause.NeverRuns)));
    }

    public List<String> toolPatterns() {
        return clauses.stream()
                .flatMap(clause -> clause.patterns().stream())
                .flatMap(pattern -> pattern.tools().stream())
                .distinct()
                .toList();
    }
}
