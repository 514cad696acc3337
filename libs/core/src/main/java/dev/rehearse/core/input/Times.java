package dev.rehearse.core.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads times as exports write them. One without a zone is taken as UTC. */
public final class Times {
    private static final int LAST_YEAR = 9999;
    private static final String ISO_DATE = "u-M-d";
    private static final List<String> DATES = List.of(
            ISO_DATE,
            "u/M/d",
            "d.M.uuuu",
            "d.M.uu",
            "d/M/uuuu",
            "M/d/uuuu",
            "d/M/uu",
            "M/d/uu",
            "d-M-uuuu",
            "M-d-uuuu",
            "[EEE, ]d MMM uuuu",
            "d MMMM uuuu",
            "d-MMM-uuuu",
            "d-MMM-uu",
            "MMM d[,] uuuu",
            "MMMM d[,] uuuu",
            "");

    private Times() {}

    /** Null unless it is an ISO 8601 time, or differs only as a space for the T or +0100 for +01:00 do. */
    public static @Nullable Instant iso(JsonNode value) {
        if (!value.isTextual()) {
            return null;
        }
        Instant exact = parse(DateTimeFormatter.ISO_DATE_TIME, value.asText());
        return exact != null ? exact : readings(value.asText()).get(ISO_DATE);
    }

    /** Each way to read this text, under the name of its layout: 01/02/2024 has two. */
    public static Map<String, Instant> readings(String text) {
        Map<String, Instant> readings = new LinkedHashMap<>();
        String plain = text.replaceAll("\\h+", " ").strip();
        if (plain.matches("\\d{1,13}(\\.\\d+)?")) {
            readings.put("number", ofNumber(Double.parseDouble(plain)));
        }
        Layouts.ALL.forEach((name, layout) -> {
            Instant time = parse(layout, plain);
            if (time != null) {
                readings.put(name, time);
            }
        });
        return readings;
    }

    /** A spreadsheet's days, or Unix seconds or milliseconds: for dates of this century their ranges lie far apart. */
    private static Instant ofNumber(double number) {
        double millis = number < 1e6 ? (number - 25_569) * 86_400_000 : number < 1e11 ? number * 1000 : number;
        return Instant.ofEpochMilli(Math.round(millis));
    }

    private static @Nullable Instant parse(DateTimeFormatter layout, String text) {
        ParsePosition end = new ParsePosition(0);
        try {
            if (text.isEmpty() || layout.parseUnresolved(text, end) == null || end.getIndex() < text.length()) {
                return null;
            }
            TemporalAccessor parsed = layout.parse(text);
            LocalDate date = requireNonNullElse(parsed.query(TemporalQueries.localDate()), LocalDate.EPOCH);
            if (date.getYear() < 0 || date.getYear() > LAST_YEAR) {
                return null;
            }
            return date.atTime(requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT))
                    .toInstant(requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC));
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    private static final class Layouts {
        static final Map<String, DateTimeFormatter> ALL = new LinkedHashMap<>();

        static {
            for (String date : DATES) {
                ALL.put(
                        date,
                        new DateTimeFormatterBuilder()
                                .parseCaseInsensitive()
                                .appendPattern(date + "[,][ 'at'][ ]['T'][h:mm[:ss][ ]a][H:mm[:ss]")
                                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                                .appendPattern("][ ]['UTC']['GMT'][XXX][XX][X]")
                                .toFormatter(Locale.ENGLISH)
                                .withResolverStyle(ResolverStyle.STRICT));
            }
        }
    }
}
