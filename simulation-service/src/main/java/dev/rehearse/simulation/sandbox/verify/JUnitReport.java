package dev.rehearse.simulation.sandbox.verify;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.text.Words;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads the JUnit XML that test runners write. */
final class JUnitReport {
    private JUnitReport() {}

    static List<SandboxRecord.Test> read(byte[] xml) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader reader = factory.createXMLStreamReader(new ByteArrayInputStream(xml));
        List<SandboxRecord.Test> tests = new ArrayList<>();
        boolean inCase = false;
        while (reader.hasNext()) {
            int event = reader.next();
            String element = reader.hasName() ? reader.getLocalName() : "";
            if (element.equals("testcase")) {
                inCase = event == XMLStreamConstants.START_ELEMENT;
                if (inCase) {
                    tests.add(
                            new SandboxRecord.Test(Words.shorten(attribute(reader, "name"), 300), Outcome.PASS, null));
                }
            } else if (event == XMLStreamConstants.START_ELEMENT
                    && List.of("failure", "error", "skipped").contains(element)) {
                // A suite that could not even load has its error outside any case.
                SandboxRecord.Test test =
                        inCase ? tests.removeLast() : new SandboxRecord.Test("the suite", Outcome.PASS, null);
                tests.add(new SandboxRecord.Test(
                        test.name(),
                        test.outcome().and(element.equals("skipped") ? Outcome.SKIPPED : Outcome.FAIL),
                        requireNonNullElse(test.message(), message(reader))));
            }
        }
        return tests;
    }

    /** Runners put the cause in the attribute, in the text, or in both. */
    private static String message(XMLStreamReader reader) throws XMLStreamException {
        String summary = attribute(reader, "message").strip();
        StringBuilder text = new StringBuilder();
        while (reader.next() != XMLStreamConstants.END_ELEMENT) {
            text.append(reader.hasText() ? reader.getText() : "");
        }
        String detail = text.toString().strip();
        return Words.shorten(detail.contains(summary) ? detail : (summary + "\n" + detail).strip(), 1000);
    }

    private static String attribute(XMLStreamReader reader, String name) {
        return requireNonNullElse(reader.getAttributeValue(null, name), "");
    }
}
