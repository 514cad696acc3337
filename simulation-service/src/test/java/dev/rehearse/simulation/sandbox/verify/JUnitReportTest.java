package dev.rehearse.simulation.sandbox.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.SandboxRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JUnitReportTest {
    private static final Map<Outcome, String> BODIES = Map.of(
            Outcome.PASS, "<system-out>failure</system-out><flakyFailure/>",
            Outcome.SKIPPED, "<skipped/>",
            Outcome.FAIL, "<failure message='a &lt; b'><![CDATA[at <x>]]></failure><skipped/>",
            Outcome.ERROR, "<error/>");

    @Property(seed = "1", tries = 100)
    void eachCaseKeepsItsOutcomeHoweverSuitesNest(@ForAll @Size(max = 8) List<Outcome> outcomes) throws Exception {
        String xml = outcomes.stream()
                        .map(outcome -> "<testsuite><testcase name='t'>" + BODIES.get(outcome) + "</testcase>")
                        .collect(joining())
                + "</testsuite>".repeat(outcomes.size());

        assertThat(JUnitReport.read(("<testsuites>" + xml + "</testsuites>").getBytes(UTF_8)))
                .extracting(SandboxRecord.Test::outcome)
                .isEqualTo(outcomes.stream()
                        .map(outcome -> outcome == Outcome.ERROR ? Outcome.FAIL : outcome)
                        .toList());
    }

    @Test
    void aReportReadsNoFileOfTheWorkers(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "placed-outside");
        String xml =
                "<!DOCTYPE t [<!ENTITY s SYSTEM '" + secret.toUri() + "'>]><testcase><failure>&s;</failure></testcase>";

        assertThatThrownBy(() -> JUnitReport.read(xml.getBytes(UTF_8))).isInstanceOf(XMLStreamException.class);
    }
}
