package dev.pgduel.analysis.read;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.text.Numbers;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file of values to send: a header, which is not sent, and rows of text. An empty field is null. As in PostgreSQL's COPY,
 * a quoted field is taken exactly, even if it is empty, except from a program that quotes everything, the header too.
 */
public final class ValueRows {
    /** Every measured JVM holds them all, in its small heap. */
    public static final int MOST_VALUES = 500_000;

    public static final int MOST_CHARACTERS = 16 << 20;

    /** Stands before a field that was quoted. PostgreSQL's text cannot hold it. */
    private static final String QUOTED = "\0";

    private ValueRows() {}

    /** One row, with the line that it starts on. */
    public record Row(long line, List<@Nullable String> values) {}

    /** Reads rows of so many columns. */
    public static List<Row> read(Path path, int columns) {
        return withHeader(path, columns).stream().skip(1).toList();
    }

    /** Reads a value for each name: from the column of that name if the header has all the names, and otherwise from left to right. */
    public static List<List<@Nullable String>> read(Path path, List<String> names) {
        List<Row> rows = withHeader(path, names.size());
        List<String> header = rows.get(0).values().stream()
                .map(name -> requireNonNullElse(name, "").toLowerCase(Locale.ROOT))
                .toList();
        List<Integer> places = names.stream()
                .map(name -> header.indexOf(name.toLowerCase(Locale.ROOT)))
                .distinct()
                .toList();
        boolean byName = places.size() == names.size() && !places.contains(-1);
        return rows.stream()
                .skip(1)
                .map(row -> byName
                        ? places.stream()
                                .<@Nullable String>map(row.values()::get)
                                .toList()
                        : row.values())
                .toList();
    }

    private static List<Row> withHeader(Path path, int columns) {
        Layout layout;
        try {
            layout = Layout.ofColumns(path, columns);
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
        FieldModifier marking = new FieldModifier() {
            private boolean quotesAll;

            @Override
            public String modify(long line, int column, boolean quoted, String field) {
                quotesAll = (line == layout.firstLine() && column == 0) ? quoted : quotesAll;
                return quoted && !quotesAll && column < columns ? QUOTED + field : field;
            }
        };
        try (Records records = new Records(layout, CsvRecordHandler.of(handler -> handler.fieldModifier(marking)))) {
            Records.Row header = records.next();
            List<Row> rows = new ArrayList<>();
            long characters = 0;
            for (Records.Row row = header; row != null; row = records.next()) {
                if (row.size() < columns || row.filled() > columns) {
                    throw records.file.problem(
                            row.line(),
                            "it has " + Numbers.count(row.size(), "column") + ", and the statement has "
                                    + Numbers.count(columns, "placeholder")
                                    + " left for this file. Give it one column for each.");
                }
                List<@Nullable String> values = new ArrayList<>(row.fields().subList(0, columns));
                if (values.stream().anyMatch(value -> String.valueOf(value).contains("\uFFFD"))) {
                    throw records.file.problem(row.line(), "this is not UTF-8. Save the file as UTF-8.");
                }
                characters += String.join("", row.fields()).length();
                for (int column = 0; column < columns; column++) {
                    String field = row.record().getField(column);
                    values.set(
                            column,
                            field.startsWith(QUOTED)
                                    ? field.substring(1)
                                    : row.get(column).isEmpty() ? null : row.get(column));
                }
                rows.add(new Row(row.line(), values));
                if ((long) rows.size() * columns > MOST_VALUES || characters > MOST_CHARACTERS) {
                    throw records.file.problem("it is over the limit of " + Numbers.plain(MOST_VALUES)
                            + " values or 16 MB. Take a sample of its rows.");
                }
            }
            if (rows.size() < 2) {
                throw records.file.problem(
                        "it has no rows below its header. The first line names the columns, and is not sent.");
            }
            return rows;
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    /** Writes rows that {@link #read} gives back exactly. No row may be all nulls. */
    public static String text(List<String> header, List<List<@Nullable String>> rows) {
        StringWriter text = new StringWriter();
        CsvWriter writer = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new QuoteStrategy() {
                    @Override
                    public boolean quoteEmpty(int line, int column) {
                        return true;
                    }

                    @Override
                    public boolean quoteValue(int line, int column, String value) {
                        return !value.matches("[\\w.:@+-]+");
                    }
                })
                .bufferSize(0)
                .build(text);
        writer.writeRecord(header);
        rows.forEach(writer::writeRecord);
        return text.toString();
    }
}
