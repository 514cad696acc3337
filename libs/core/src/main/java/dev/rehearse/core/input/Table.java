package dev.rehearse.core.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A CSV file as people save it: with any usual separator, a title above the header, and empty rows.
 *
 * @param columns the header's names, spelt as the reader asked for them where they differ only in case or spacing
 */
public record Table(String file, List<String> columns, List<Row> rows) {
    private static final int HEADER_SEARCH_ROWS = 30;
    private static final String LAST_ROW = "end";

    /** @param cells one for each column */
    public record Row(int line, List<String> cells) {}

    private record Header(char separator, long line, List<String> names, long wanted, long filled) {}

    /** @param wanted the columns that the caller will look for, which tell the header from a title */
    public static Table parse(String file, byte[] content, Collection<String> wanted) {
        byte[] bytes = TextFiles.gunzipped(file, content);
        Footprint.requireRoom(file, bytes);
        String text = TextFiles.text(file, bytes);
        Map<String, String> spellings = new HashMap<>();
        wanted.forEach(name -> spellings.put(folded(name), name));
        Header header = findHeader(text, spellings.keySet())
                .orElseThrow(() -> new BadInput(
                        file,
                        1,
                        text.contains("\"")
                                ? "this is not valid CSV: a quote is out of place in its first row."
                                : "the file is empty."));
        List<String> columns = header.names().stream()
                .map(name -> wanted.contains(name.strip())
                        ? name.strip()
                        : spellings.getOrDefault(folded(name), name.strip()))
                .toList();
        for (String column : columns) {
            if (!column.isEmpty() && columns.indexOf(column) != columns.lastIndexOf(column)) {
                throw new BadInput(file, header.line(), "the column '" + column + "' is there twice.");
            }
        }
        List<Row> rows = records(file, text, header.separator()).stream()
                .filter(record -> record.getStartingLineNumber() > header.line()
                        && filled(record.getFields()) > 0
                        && !record.getFields().equals(header.names()))
                .map(record -> row(file, record, columns))
                .toList();
        return new Table(file, columns, rows);
    }

    private static List<CsvRecord> records(String file, String text, char separator) {
        try {
            // A quote that is never closed swallows every later row without complaint, and so this one too.
            List<CsvRecord> records = reader(separator).ofCsvRecord(text + "\n" + LAST_ROW).stream()
                    .toList();
            if (!records.getLast().getFields().equals(List.of(LAST_ROW))) {
                throw new BadInput(
                        file, records.getLast().getStartingLineNumber(), "a quote in this row is never closed.");
            }
            return records.subList(0, records.size() - 1);
        } catch (CsvParseException e) {
            throw new BadInput(
                    file,
                    0,
                    "this is not valid CSV: " + e.getMessage()
                            + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()));
        }
    }

    private static Row row(String file, CsvRecord record, List<String> columns) {
        int line = (int) record.getStartingLineNumber();
        List<String> cells = new ArrayList<>(record.getFields());
        int named = columns.size();
        while (columns.get(named - 1).isEmpty()) {
            named--;
        }
        if (cells.size() < named || filled(cells.subList(named, cells.size())) > 0) {
            throw new BadInput(
                    file,
                    line,
                    "this row has " + Words.count(cells.size(), "cell") + ", and the header has " + named
                            + ". A cell that holds the separator needs quotes around it.");
        }
        cells.addAll(Collections.nCopies(columns.size(), ""));
        return new Row(line, List.copyOf(cells.subList(0, columns.size())));
    }

    /** The first row with the most of the wanted names; among equals, the first of the fullest. */
    private static Optional<Header> findHeader(String text, Set<String> wanted) {
        List<Header> candidates = new ArrayList<>();
        for (char separator : new char[] {',', ';', '\t', '|'}) {
            try {
                reader(separator).ofCsvRecord(text).stream()
                        .filter(record -> filled(record.getFields()) > 0)
                        .limit(HEADER_SEARCH_ROWS)
                        .forEach(record -> candidates.add(new Header(
                                separator,
                                record.getStartingLineNumber(),
                                record.getFields(),
                                record.getFields().stream()
                                        .map(Table::folded)
                                        .distinct()
                                        .filter(wanted::contains)
                                        .count(),
                                filled(record.getFields()))));
            } catch (CsvParseException e) {
                // The rows up to here stay candidates, and the real pass reports the damage.
            }
        }
        // Without a name to go by, a later row is no header just because its text holds more separators.
        return candidates.stream()
                .max(Comparator.comparingLong(Header::wanted)
                        .thenComparing(header -> header.wanted() == 0 && header.filled() > 1)
                        .thenComparingLong(header -> header.wanted() > 0 ? header.filled() : 0)
                        .thenComparingLong(header -> -header.line())
                        .thenComparingLong(Header::filled));
    }

    private static CsvReader.CsvReaderBuilder reader(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(true);
    }

    private static long filled(List<String> cells) {
        return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** A name without its case, spacing and punctuation. */
    public static String folded(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }
}
