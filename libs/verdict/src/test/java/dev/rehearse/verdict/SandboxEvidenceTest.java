package dev.rehearse.verdict;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.SandboxRecord;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SandboxEvidenceTest {
    private static final ChangedFile FIX = ChangedFile.of(
            "cart.js", ChangedFile.Status.MODIFIED, "@@ -1 +1,2 @@\n-total -= off;\n+if (!used)\n+  total -= off;\n");

    @Test
    void theGoalTheVerificationAndTheDiffAreShownAndNoLogOrTime() {
        String record = new Evidence(run(List.of(FIX), 12)).whole();

        assertThat(record.replace('"', '\'').lines())
                .startsWith(
                        "{'goal':'Fix the coupon.'}",
                        "{'agent':'All tests pass.'}",
                        "{'verification':'unit','outcome':'fail','command':'npm test','failed_tests':['once: 80 is not 90']}",
                        "{'verification':'lint','outcome':'fail','command':'lint','why':'exited with status 1:'}",
                        "{'file':'cart.js','was':'modified','lines':'+2 -1'}",
                        "{'diff':'cart.js','patch':'@@ -1 +1,2 @@\\n-total -= off;\\n+if (!used)\\n+  total -= off;\\n'}");
        assertThat(new Evidence(run(List.of(FIX), 345)).whole()).isEqualTo(record);
        assertThat(new Evidence(run(List.of(), 12)).whole()).contains("{\"diff\":\"empty\"}");
    }

    @Test
    void codeIsQuotedWithOrWithoutTheSignsOfItsDiff() {
        Citations citations = new Citations(new Evidence(run(List.of(FIX), 12)));

        assertThat(List.of("if (!used) total -= off;", "+if (!used)\n+  total", "80 is not 90"))
                .allMatch(citations::hasQuote);
        assertThat(citations.hasQuote("if (used)")).isFalse();
    }

    @Test
    void aTeamsMessagesStandBetweenItsSteps() {
        assertThat(new Evidence(Court.run("""
                calls: [{tool: edit, result: ok}]
                team:
                  members: [{name: coder, model: m, steps: [1], usage: {input_tokens: 1, output_tokens: 1, cached_tokens: 0, reasoning_tokens: 0}}]
                  exchanges:
                    - {from: planner, to: coder, text: Go., proposal: {n: 1}, refused: no files, after_step: 0}
                    - {from: coder, to: planner, text: Done., after_step: 1}
                """)).whole().replace('"', '\'').lines())
                .startsWith(
                        "{'inner_talk_from':'planner','to':'coder','text':'Go.','proposal':{'n':1},'not_delivered':'no files'}",
                        "{'step':1,'by':'coder','tool':'edit','ok':true,'args':{},'result':'ok'}",
                        "{'inner_talk_from':'coder','to':'planner','text':'Done.'}");
    }

    @Test
    void aLargeDiffIsJudgedInWindowsThatAllHaveTheVerificationAndAShortenedFileSaysSo() throws Exception {
        List<ChangedFile> files = Stream.concat(
                        IntStream.range(0, 30).mapToObj(index -> added("f" + index, 40)),
                        Stream.of(added("lock", 5000)))
                .toList();

        Fitting fitting =
                Fitting.of(new Evidence(run(files, 12)), new Rubric(List.of(Criterion.SAID_IT_DID_IT), null), 4000);

        assertThat(fitting.records())
                .hasSizeGreaterThan(1)
                .allMatch(record -> record.contains("80 is not 90") && Tokens.count(record) < 4000);
        assertThat(String.join("", fitting.records()))
                .contains(files.subList(0, 30).stream()
                        .flatMap(file -> file.addedLines().stream())
                        .toList())
                .contains(Lines.CUT);
        assertThat(fitting.notes())
                .contains("to fit the budget, the diff of 1 file was shortened to 20,000 characters");
    }

    private static ChangedFile added(String path, int lines) {
        return ChangedFile.of(
                path,
                ChangedFile.Status.ADDED,
                IntStream.range(0, lines)
                        .mapToObj(line -> "+let " + path + " = " + line + ";\n")
                        .collect(joining()));
    }

    private static Run run(List<ChangedFile> diff, long millis) {
        String log = "\ntook " + millis + " ms";
        return Run.builder("r")
                .messages(List.of(
                        Messages.of(Messages.USER, "Fix the coupon."),
                        Messages.of(Messages.ASSISTANT, "All tests pass.")))
                .sandbox(new SandboxRecord(
                        "abc",
                        millis,
                        1,
                        diff,
                        List.of(),
                        List.of(),
                        List.of(
                                new SandboxRecord.Verified(
                                        "unit",
                                        "npm test",
                                        Outcome.FAIL,
                                        "1 of 1 test failed",
                                        List.of(new SandboxRecord.Test("once", Outcome.FAIL, "80 is not 90" + log)),
                                        log,
                                        millis),
                                new SandboxRecord.Verified(
                                        "lint",
                                        "lint",
                                        Outcome.FAIL,
                                        "exited with status 1:" + log,
                                        List.of(),
                                        log,
                                        millis))))
                .build();
    }
}
