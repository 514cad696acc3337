package dev.rehearse.cli.doctor;

import dev.rehearse.cli.output.Terminal;
import dev.rehearse.core.text.Words;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** @param remedy what to do about it; null if nothing is wrong */
record Diagnosis(
        String check, Status status, String found, @Nullable String remedy) {
    enum Status {
        OK,
        /** Some of the product cannot be used, or could not be checked. */
        WARNING,
        PROBLEM
    }

    static Diagnosis ok(String check, String found) {
        return new Diagnosis(check, Status.OK, found, null);
    }

    static Diagnosis warning(String check, String found, String remedy) {
        return new Diagnosis(check, Status.WARNING, found, remedy);
    }

    static Diagnosis problem(String check, String found, String remedy) {
        return new Diagnosis(check, Status.PROBLEM, found, remedy);
    }

    String text() {
        return String.format(Locale.ROOT, "%-8s %-13s %s", Words.name(status), check, Terminal.oneLine(found))
                + (remedy == null ? "" : "\n" + " ".repeat(23) + remedy);
    }
}
