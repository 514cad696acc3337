package dev.rehearse.cli.output;

import static java.util.stream.Collectors.joining;

import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Finding;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One run in words: its path, with the offending steps marked, and its findings. */
public final class RunText {
    private static final int LONGEST_PATH = 20;

    private RunText() {}

    public static String of(Result run) {
        String name = (run.flaky() ? "FLAKY" : run.outcome()) + " " + name(run)
                + (run.catastrophic() ? " · CATASTROPHIC" : "");
        return name
                + (run.path().isEmpty() ? "" : "\n  " + Terminal.oneLine(path(run)))
                + findings(run)
                + earlierAttempts(run);
    }

    static String earlierAttempts(Result run) {
        List<Result> attempts = run.earlierAttempts();
        return IntStream.range(0, attempts.size())
                .mapToObj(index -> "\n  attempt " + (index + 1) + " failed on "
                        + Terminal.oneLine(attempts.get(index).findings().stream()
                                .map(Finding::summary)
                                .collect(joining("; "))))
                .collect(joining());
    }

    public static String name(Result run) {
        return Terminal.oneLine(run.caseName())
                + (run.caseName().equals(run.id()) ? "" : " (trial " + run.trial() + ")");
    }

    static String findings(Result run) {
        return run.findings().stream()
                .map(finding -> "\n  - " + LogText.indented(finding.summary()))
                .collect(joining());
    }

    /** The tools in order, with the offending steps in brackets. A long path is shown around the first of them. */
    private static String path(Result run) {
        List<Integer> marked = run.findings().stream()
                .map(Finding::step)
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        int steps = run.path().size();
        int first = Math.clamp(
                marked.isEmpty() ? 1 : marked.getFirst() - LONGEST_PATH / 2, 1, Math.max(1, steps - LONGEST_PATH + 1));
        int last = Math.min(steps, first + LONGEST_PATH - 1);
        return IntStream.rangeClosed(first, last)
                .mapToObj(step -> marked.contains(step)
                        ? "[" + run.path().get(step - 1) + "]"
                        : run.path().get(step - 1))
                .collect(joining(" → ", first > 1 ? "… → " : "", last < steps ? " → …" : ""));
    }
}
