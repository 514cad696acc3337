package dev.rehearse.cli.output;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogTextTest {

    @Test
    void aLogKeepsItsLinesAndNoneCanPassForACommand() {
        assertThat(LogText.indented("exited:\n\033[31m::error::no\033[0m\r\n\tat cart.js\r::stop\n"))
                .isEqualTo("exited:\n    │ ::error::no\n    │     at cart.js\n    │ ::stop");
    }

    @Test
    void aLongLogKeepsBothEndsAndSaysWhatIsMissing() {
        String log = IntStream.range(0, 100).mapToObj(line -> "line " + line).collect(joining("\n"));

        assertThat(LogText.indented(log))
                .startsWith("line 0")
                .contains("70 more lines")
                .endsWith("line 99")
                .hasLineCount(31);
    }
}
