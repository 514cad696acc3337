package dev.rehearse.platform.telemetry;

import io.quarkus.logging.LoggingFilter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logmanager.ExtLogRecord;
import org.jspecify.annotations.Nullable;

/** Names the run in each line that is written for one, and takes secrets out of every line, whichever library wrote it. */
@LoggingFilter(name = "rehearse")
public final class LogFilter implements Filter {
    /** Prints as the stack trace that it stands in for. */
    @SuppressWarnings("OverrideThrowableToString")
    private static final class Scrubbed extends RuntimeException {
        Scrubbed(String trace) {
            super(trace, null, false, false);
        }

        @Override
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    private @Nullable Scrubber scrubber;

    @Override
    public boolean isLoggable(LogRecord record) {
        if (record instanceof ExtLogRecord line) {
            RunStep.current().ifPresent(step -> step.logFields().forEach(line::putMdc));
            scrub(line, scrubber());
        }
        return true;
    }

    @SuppressWarnings("deprecation")
    private static void scrub(ExtLogRecord line, Scrubber scrubber) {
        String message = String.valueOf(line.getFormattedMessage());
        line.setMessage(scrubber.scrub(message), ExtLogRecord.FormatStyle.NO_FORMAT);
        line.setParameters(null);
        if (line.getThrown() != null) {
            StringWriter trace = new StringWriter();
            line.getThrown().printStackTrace(new PrintWriter(trace));
            String clean = scrubber.scrub(trace.toString());
            if (!clean.equals(trace.toString())) {
                line.setThrown(new Scrubbed(clean));
            }
        }
    }

    private synchronized Scrubber scrubber() {
        if (scrubber == null) {
            scrubber = new Scrubber(StreamSupport.stream(
                            ConfigProvider.getConfig().getConfigSources().spliterator(), false)
                    .flatMap(source -> source.getPropertyNames().stream()
                            .filter(Scrubber::isSecret)
                            .map(source::getValue))
                    .filter(Objects::nonNull)
                    .toList());
        }
        return scrubber;
    }
}
