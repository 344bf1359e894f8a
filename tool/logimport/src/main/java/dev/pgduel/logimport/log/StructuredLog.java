package dev.pgduel.logimport.log;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pgduel.results.input.TextFile;
import dev.pgduel.results.store.UnusableFileException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the formats that have a field for each part of an entry: csvlog, jsonlog, and the JSON of CloudNativePG. */
final class StructuredLog {
    /** Every release of PostgreSQL writes at least this many columns. */
    private static final int CSV_COLUMNS = 20;

    private static final Pattern CSV_RECORD =
            Pattern.compile("\"?\\d{4}-\\d\\d-\\d\\d [^,]*+,.{0,500},\"?[\\da-f]+\\.[\\da-f]+\"?,\"?\\d+\"?,");

    /** A part of an entry, with its column in csvlog, its key in jsonlog, and its key in a record of CloudNativePG. */
    private enum Field {
        TIME(0, "timestamp", "log_time"),
        USER(1, "user", "user_name"),
        DATABASE(2, "dbname", "database_name"),
        SESSION(5, "session_id", "session_id"),
        TRANSACTION(9, "vxid", "virtual_transaction_id"),
        SEVERITY(11, "error_severity", "error_severity"),
        MESSAGE(13, "message", "message"),
        DETAIL(14, "detail", "detail"),
        STATEMENT(19, "statement", "query");

        final int column;
        final String key;
        final String recordKey;

        Field(int column, String key, String recordKey) {
            this.column = column;
            this.key = key;
            this.recordKey = recordKey;
        }
    }

    private final LineCounts counts;
    private final Consumer<LogEntry> entries;
    private final Timestamps times = new Timestamps();

    StructuredLog(LineCounts counts, Consumer<LogEntry> entries) {
        this.counts = counts;
        this.entries = entries;
    }

    static boolean isCsv(Line line) {
        return CSV_RECORD.matcher(line.text()).lookingAt();
    }

    static boolean isJson(Line line) {
        return line.text().startsWith("{") && line.text().contains("\"error_severity\"");
    }

    void takeJson(Line line) {
        JsonNode json = line.json();
        if (json.has(Field.SEVERITY.key)) {
            send(field -> json.path(field.key).asText(""));
        } else if (json.path("record").has(Field.SEVERITY.recordKey)) {
            send(field -> json.path("record").path(field.recordKey).asText(""));
        } else if (!line.text().isBlank()) {
            counts.unknown(line.number());
        }
    }

    void readCsv(TextFile file, boolean windowsLineEnds) {
        try {
            for (CsvRecord record : CsvReader.builder()
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .allowExtraCharsAfterClosingQuote(true)
                    .maxBufferSize(2 * ServerLog.LONGEST_ENTRY)
                    .ofCsvRecord(file)) {
                file.nextRecord();
                if (record.getFieldCount() < CSV_COLUMNS) {
                    counts.unknown(record.getStartingLineNumber());
                } else {
                    send(field -> windowsLineEnds
                            ? record.getField(field.column).replace("\r\n", "\n")
                            : record.getField(field.column));
                }
            }
        } catch (CsvParseException | UncheckedIOException e) {
            if (e.getCause() instanceof UnusableFileException refusal) {
                throw refusal;
            }
            if (!file.ended()) {
                throw file.problem("it cannot be read as a csvlog. Name the file as the server wrote it.");
            }
        }
    }

    private void send(Function<Field, String> fields) {
        entries.accept(new LogEntry(
                new LogEntry.Origin(
                        fields.apply(Field.SESSION),
                        times.latest(fields.apply(Field.TIME)),
                        fields.apply(Field.USER),
                        fields.apply(Field.DATABASE),
                        fields.apply(Field.TRANSACTION)),
                fields.apply(Field.SEVERITY),
                fields.apply(Field.MESSAGE),
                fields.apply(Field.DETAIL),
                fields.apply(Field.STATEMENT),
                null));
    }
}
