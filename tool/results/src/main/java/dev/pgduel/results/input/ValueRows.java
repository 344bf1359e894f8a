package dev.pgduel.results.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file of values to send: a header, which is not sent, and rows of text. An empty field is null. As in PostgreSQL's COPY,
 * a quoted field is taken exactly, even if it is empty, except from a program that quotes everything, the header too.
 * A column whose heading ends in {@code (escaped)} has {@code %XX} for some ASCII characters, so that no spreadsheet runs a value as a formula.
 */
public final class ValueRows {
    /** Every measured JVM holds them all, in its small heap. */
    public static final int MOST_VALUES = 500_000;

    public static final int MOST_CHARACTERS = 16 << 20;

    /** Stands before a field that was quoted. PostgreSQL's text cannot hold it. */
    private static final String QUOTED = "\0";

    private static final String ESCAPED = " (escaped)";
    private static final Pattern ESCAPE = Pattern.compile("%[0-7]\\p{XDigit}");
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d++([.,]\\d++)?");

    /** A spreadsheet may start a cell after any of these separators, depending on its locale. */
    private static final Pattern FORMULA = Pattern.compile("(?:^|[;,\\t\\r\\n])[\\s\"]*+[-+=@]");

    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");

    private ValueRows() {}

    /** One row, with the line that it starts on. */
    public record Row(long line, List<@Nullable String> values) {}

    /** Reads rows that each have the given number of columns. */
    public static List<Row> read(Path path, int columns) {
        return withHeader(path, columns).stream().skip(1).toList();
    }

    /** Reads a value for each name: from the column of that name if the header has all the names, and otherwise from left to right. */
    public static List<List<@Nullable String>> read(Path path, List<String> names) {
        List<Row> rows = withHeader(path, names.size());
        List<String> header = rows.get(0).values().stream()
                .map(name -> requireNonNullElse(name, "").replace(ESCAPED, "").toLowerCase(Locale.ROOT))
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
            List<Records.Row> edges = new ArrayList<>();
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
                    String value = field.startsWith(QUOTED)
                            ? field.substring(1)
                            : row.get(column).isEmpty() ? null : row.get(column);
                    values.set(
                            column,
                            value != null && requireNonNull(header).get(column).endsWith(ESCAPED)
                                    ? unescaped(value)
                                    : value);
                }
                edges.subList(Math.min(edges.size(), 2), edges.size()).clear();
                edges.add(row);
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
            refuseUnits(rows, edges.get(1), records);
            refuseTotals(rows, edges.get(edges.size() - 1), records);
            return rows;
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    /** A row of units has a word at the top of a column that otherwise holds only numbers. */
    private static void refuseUnits(List<Row> rows, Records.Row first, Records records) {
        for (int column = 0; column < rows.get(0).values.size() && rows.size() > 3; column++) {
            int at = column;
            if (first.get(at).matches("[^\\d\\x00]+")
                    && !first.get(at).matches("(?i)nan|[-+]?inf(inity)?")
                    && rows.stream().skip(2).allMatch(row -> isNumber(row.values.get(at)))) {
                throw records.file.problem(
                        first.line(),
                        "this looks like a row of units, since it has a word above a column of numbers. Delete the row, or put the word in quotes if it is a value.");
            }
        }
    }

    private static void refuseTotals(List<Row> rows, Records.Row last, Records records) {
        int label = IntStream.range(0, last.size())
                .filter(column -> !last.get(column).isEmpty())
                .findFirst()
                .orElse(0);
        String word = last.get(label);
        if (rows.size() > 2
                && TOTAL.matcher(word).matches()
                && rows.stream()
                                .filter(row -> word.equals(row.values.get(label)))
                                .count()
                        == 1) {
            throw records.file.problem(
                    last.line(),
                    "this looks like a row of totals. Delete the row, or put its first word in quotes if it is a value.");
        }
    }

    private static boolean isNumber(@Nullable String value) {
        return value != null && NUMBER.matcher(value).matches();
    }

    private static String unescaped(String value) {
        return ESCAPE.matcher(value)
                .replaceAll(found -> Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(found.group().substring(1), 16))));
    }

    private static String escaped(String value) {
        return FORMULA.matcher(value.replace("%", "%25")).replaceAll(found -> {
            int sign = found.group().length() - 1;
            return "%s%%%02X".formatted(found.group().substring(0, sign), (int)
                    found.group().charAt(sign));
        });
    }

    private static boolean isFormula(@Nullable String value) {
        return value != null && !isNumber(value) && FORMULA.matcher(value).find();
    }

    /** Writes rows that {@link #read} gives back exactly. No row may be all nulls. */
    public static String text(List<String> header, List<List<@Nullable String>> rows) {
        BitSet escapes = new BitSet();
        rows.forEach(row -> IntStream.range(0, row.size())
                .filter(column -> isFormula(row.get(column)))
                .forEach(escapes::set));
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
                        // A bare word could be taken for a unit or a total.
                        return line > 1 && !(isNumber(value) && !value.contains(","));
                    }
                })
                .bufferSize(0)
                .build(text);
        writer.writeRecord(IntStream.range(0, header.size())
                .mapToObj(column -> header.get(column) + (escapes.get(column) ? ESCAPED : ""))
                .toList());
        for (List<@Nullable String> row : rows) {
            List<@Nullable String> written = new ArrayList<>(row);
            escapes.stream()
                    .forEach(column -> written.set(column, row.get(column) == null ? null : escaped(row.get(column))));
            writer.writeRecord(written);
        }
        return text.toString();
    }
}
