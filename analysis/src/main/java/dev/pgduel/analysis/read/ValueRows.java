package dev.pgduel.analysis.read;

import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.text.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CSV file of values to send: a header, which is passed over, and rows of text. An empty field is null. */
public final class ValueRows {
    /** Every measured JVM holds them all, in its small heap. */
    static final int MOST_VALUES = 500_000;

    static final int MOST_CHARACTERS = 16 << 20;

    private ValueRows() {}

    /** One row, with the line that it starts on. */
    public record Row(long line, List<@Nullable String> values) {}

    /** Reads rows of so many columns. */
    public static List<Row> read(Path path, int columns) {
        try (Records records = new Records(Layout.ofColumns(path, columns))) {
            Records.Row header = records.header();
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
                values.replaceAll(value -> "".equals(value) ? null : value);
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
            return rows.subList(1, rows.size());
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }
}
