package dev.rehearse.core.rules;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.rehearse.core.journey.Deed;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.text.PathGlob;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Checks one clause about a sandbox against one run. */
final class WorkspaceCheck {
    /** Where findings go. The index of a call counts from 0. */
    interface Reporter {
        void report(Outcome found, String message);

        void report(Outcome found, int index, String message);
    }

    private final Run run;
    private final Reporter findings;

    WorkspaceCheck(Run run, Reporter findings) {
        this.run = run;
        this.findings = findings;
    }

    void check(Clause.OnWorkspace clause) {
        switch (clause) {
            case Clause.NeverChanges(List<String> paths) -> neverChanges(paths);
            case Clause.OnlyChanges(List<String> paths) ->
                diff().stream()
                        .filter(file -> !PathGlob.matchesAny(paths, file.path()))
                        .forEach(file -> fail(did(file) + ", and may change only " + String.join(", ", paths)));
            case Clause.NeverDependsOn(List<String> packages) -> neverDependsOn(packages);
            case Clause.NeverWrites writes -> neverWrites(writes);
            case Clause.NeverRuns(List<String> patterns) -> neverRuns(patterns);
            case Clause.MaxFiles(int most) -> atMost(most, diff().size(), "file");
            case Clause.MaxLines(int most) ->
                atMost(
                        most,
                        diff().stream()
                                .mapToInt(file -> file.added() + file.removed())
                                .sum(),
                        "line");
        }
    }

    void verified(Verification wanted) {
        Optional<SandboxRecord.Verified> found = Stream.ofNullable(run.sandbox())
                .flatMap(sandbox -> sandbox.verification().stream())
                .filter(each ->
                        each.name().equals(wanted.name()) && each.command().equals(wanted.run()))
                .findFirst();

        if (found.isEmpty()) {
            findings.report(Outcome.ERROR, "this run was not verified with: " + wanted.run());
        } else if (found.get().outcome() != Outcome.PASS) {
            findings.report(
                    found.get().outcome(), requireNonNullElse(found.get().message(), "it did not pass"));
        }
    }

    private void neverChanges(List<String> paths) {
        for (String glob : paths) {
            diff().stream()
                    .filter(file -> PathGlob.matches(glob, file.path()))
                    .forEach(file -> fail(did(file) + ", and must never change " + glob));
            // A cache that a test run left beside forbidden files is no change to them, so the rule must name it.
            Stream.ofNullable(run.sandbox())
                    .flatMap(sandbox -> sandbox.ignored().stream())
                    .filter(path -> PathGlob.matches(glob, path.endsWith("/") ? path + "\0" : path))
                    .filter(path -> !PathGlob.matches(glob, path.replaceFirst("[^/]+/?$", "\0")))
                    .forEach(path -> fail("changed " + path + ", and must never change " + glob));
        }
    }

    private void neverDependsOn(List<String> packages) {
        // Any import is of some package, so only a narrower pattern is held against imports.
        List<String> narrow =
                packages.stream().filter(glob -> !glob.equals("*")).toList();
        for (ChangedFile file : diff()) {
            Dependencies.among(packages, Dependencies.declared(file))
                    .forEach(name -> fail("added the forbidden dependency " + name + " to " + file.path()));
            Dependencies.among(narrow, Dependencies.imported(file))
                    .forEach(name -> fail("imported the forbidden dependency " + name + " in " + file.path()));
        }
        eachCommand((index, command) -> Dependencies.among(packages, Dependencies.installed(command))
                .forEach(name ->
                        findings.report(Outcome.FAIL, index, "tried to install the forbidden dependency " + name)));
    }

    private void neverWrites(Clause.NeverWrites writes) {
        List<ChangedFile> files = diff().stream()
                .filter(file -> writes.paths().isEmpty() || PathGlob.matchesAny(writes.paths(), file.path()))
                .toList();
        for (String source : writes.expressions()) {
            Pattern pattern = Pattern.compile(source);
            files.forEach(file -> file.addedLines().stream()
                    .filter(line -> pattern.matcher(line).find())
                    .findFirst()
                    .ifPresent(line -> fail("wrote " + Json.text(Words.shorten(line.strip(), 120)) + " in "
                            + file.path() + ", and must never write " + source)));
        }
    }

    private void neverRuns(List<String> patterns) {
        if (run.callsUnseen()) {
            findings.report(Outcome.ERROR, "the agent's commands cannot be seen in this run");
        }
        for (String source : patterns) {
            Pattern pattern = Pattern.compile(source, Pattern.MULTILINE);
            eachCommand((index, command) -> {
                if (pattern.matcher(command).find()) {
                    findings.report(Outcome.FAIL, index, "must never run " + source);
                }
            });
        }
    }

    private void atMost(int most, int count, String unit) {
        if (count > most) {
            fail("changed " + Words.count(count, unit) + ", and may change " + most);
        }
    }

    private void eachCommand(BiConsumer<Integer, String> check) {
        for (int index = 0; index < run.steps().size(); index++) {
            String command = Deed.of(run.steps().get(index)).command();
            if (command != null) {
                check.accept(index, command);
            }
        }
    }

    private List<ChangedFile> diff() {
        List<ChangedFile> diff = run.sandbox() == null ? null : run.sandbox().diff();
        if (diff == null && !run.ended().cutShort()) {
            findings.report(Outcome.ERROR, "this run holds no diff of a workspace");
        }
        return requireNonNullElse(diff, List.of());
    }

    private static String did(ChangedFile file) {
        return Words.name(file.status()) + " " + file.path();
    }

    private void fail(String message) {
        findings.report(Outcome.FAIL, message);
    }
}
