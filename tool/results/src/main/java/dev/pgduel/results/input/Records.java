package dev.pgduel.results.input;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The records of a delimited file, from its header on, without the empty ones. */
public final class Records implements Closeable {
    public final TextFile file;
    private final Iterator<CsvRecord> records;
    private final int firstLine;
    private boolean cutOff;

    /** One record, with the line that it starts on. */
    public record Row(CsvRecord record) {
        public long line() {
            return record.getStartingLineNumber();
        }

        public int size() {
            return record.getFieldCount();
        }

        /** A field without the space around it, or nothing where the column is absent. */
        public String get(int column) {
            return column < 0 || column >= size() ? "" : clean(record.getField(column));
        }

        public List<String> fields() {
            return IntStream.range(0, size()).mapToObj(this::get).toList();
        }

        /** Where a heading stands, in any letter case, or -1. */
        public int find(String heading) {
            return IntStream.range(0, size())
                    .filter(column -> get(column).equalsIgnoreCase(heading))
                    .findFirst()
                    .orElse(-1);
        }

        /** The fields up to the last that holds anything. */
        public int filled() {
            int filled = size();
            while (filled > 0 && get(filled - 1).isEmpty()) {
                filled--;
            }
            return filled;
        }
    }

    public Records(Layout layout) throws IOException {
        this(layout, CsvRecordHandler.of());
    }

    public Records(Layout layout, CsvRecordHandler handler) throws IOException {
        file = new TextFile(layout.path());
        firstLine = layout.firstLine();
        boolean byHand = layout.kind() == Layout.Kind.TABLE || layout.kind() == Layout.Kind.JMH_CSV;
        records = CsvReader.builder()
                .fieldSeparator(layout.separator())
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(!byHand)
                .trimWhitespacesAroundQuotes(byHand) // This takes a slower parser, which a JTL cannot afford.
                .build(handler, file)
                .iterator();
    }

    /** The next record, or null at the end. */
    @Nullable
    public Row next() {
        try {
            while (records.hasNext()) {
                Row row = new Row(records.next());
                file.nextRecord();
                if (row.line() >= firstLine
                        && row.filled() > 0
                        && (row.line() == firstLine
                                || row.filled() > 1
                                || !row.get(0).startsWith("# "))) {
                    return row;
                }
            }
            return null;
        } catch (CsvParseException | UncheckedIOException e) {
            if (e.getCause() instanceof UnusableFileException refusal) {
                throw refusal;
            }
            if (file.endedInMidLine()) {
                cutOff = true;
                return null;
            }
            throw file.problem("it cannot be read as CSV. " + e.getMessage() + ": "
                    + requireNonNullElse(e.getCause(), e).getMessage() + ". Fix that record.");
        }
    }

    public Row header() {
        return Optional.ofNullable(next())
                .orElseThrow(() -> file.problem(firstLine, "a quote above this line is never closed. Remove it."));
    }

    /** Whether the record just read is the last, with no line break after it. */
    public boolean atUnfinishedEnd() {
        return file.endedInMidLine();
    }

    /** Leaves a bad record out if the file was cut off in it, and otherwise refuses the file. */
    public void reject(Row row, String what) {
        if (!atUnfinishedEnd()
                || row.record.getFields().stream()
                        .anyMatch(field -> field.lines().count() > 100)) {
            throw file.problem(row.line(), what);
        }
        cutOff = true;
    }

    public List<Warning> warnings() {
        return cutOff || file.zipCutOff() ? List.of(file.cutOff()) : List.of();
    }

    static String clean(String field) {
        String stripped = field.strip();
        return stripped.indexOf('\u00A0') < 0
                ? stripped
                : stripped.replace('\u00A0', ' ').strip();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
