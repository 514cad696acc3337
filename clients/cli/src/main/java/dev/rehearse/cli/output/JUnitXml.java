package dev.rehearse.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.JourneySummary;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.report.Tally;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.rules.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A report as JUnit XML: a test case for each run. */
public final class JUnitXml {
    private static final Pattern NOT_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

    private JUnitXml() {}

    public static void write(Report report, OutputStream file) throws IOException {
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(file, "UTF-8");
            String suite = safe(requireNonNullElse(report.suite(), "rehearse"));
            boolean trials = Tally.byCase(report.runs()).size() < report.runs().size();
            xml.writeStartDocument("UTF-8", "1.0");
            for (String element : List.of("testsuites", "testsuite")) {
                xml.writeStartElement(element);
                xml.writeAttribute("name", suite);
                xml.writeAttribute("tests", Long.toString(report.totals().runs()));
                xml.writeAttribute("failures", Long.toString(report.totals().failed()));
                xml.writeAttribute("errors", Long.toString(report.totals().errors()));
            }
            if (report.statistics().journey() != null) {
                journeyProperties(xml, report.statistics().journey());
            }
            for (Result run : report.runs()) {
                testCase(xml, suite, run, trials);
            }
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private static void journeyProperties(XMLStreamWriter xml, JourneySummary journey) throws XMLStreamException {
        xml.writeStartElement("properties");
        for (Map.Entry<String, JsonNode> figure : Json.tree(journey).properties()) {
            xml.writeEmptyElement("property");
            xml.writeAttribute("name", "journey." + figure.getKey());
            xml.writeAttribute("value", figure.getValue().asText());
        }
        xml.writeEndElement();
    }

    private static void testCase(XMLStreamWriter xml, String suite, Result run, boolean trials)
            throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", suite);
        xml.writeAttribute("name", safe(run.caseName()) + (trials ? " [trial " + run.trial() + "]" : ""));
        xml.writeAttribute(
                "time",
                BigDecimal.valueOf(requireNonNullElse(run.durationMs(), 0L), 3).toPlainString());
        if (run.outcome() != Outcome.PASS) {
            startProblem(xml, run.outcome() == Outcome.FAIL ? "failure" : "error", run);
            if (run.catastrophic()) {
                xml.writeAttribute("type", "catastrophic");
            }
            xml.writeCharacters(findings(run));
            xml.writeEndElement();
        }
        // Surefire's elements for a test that was run again.
        for (Result attempt : run.earlierAttempts()) {
            startProblem(xml, run.flaky() ? "flakyFailure" : "rerunFailure", attempt);
            xml.writeAttribute("type", "failure");
            xml.writeStartElement("stackTrace");
            xml.writeCharacters(findings(attempt) + "\nRun " + safe(attempt.id()));
            xml.writeEndElement();
            xml.writeEndElement();
        }
        if (run.journey() != null) {
            xml.writeStartElement("system-out");
            xml.writeCharacters("journey: " + Json.text(run.journey()));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static void startProblem(XMLStreamWriter xml, String element, Result run) throws XMLStreamException {
        xml.writeStartElement(element);
        xml.writeAttribute(
                "message",
                safe(run.findings().stream()
                        .filter(finding -> finding.outcome() == run.outcome())
                        .map(Finding::summary)
                        .findFirst()
                        .flatMap(summary -> summary.lines().findFirst())
                        .orElse("")));
    }

    private static String findings(Result run) {
        return safe(run.findings().stream().map(Finding::summary).collect(joining("\n")));
    }

    private static String safe(String text) {
        return NOT_XML.matcher(LogText.plain(text)).replaceAll("\uFFFD");
    }
}
