package dev.pgduel.report.read;

import dev.pgduel.results.input.Layout;
import dev.pgduel.results.input.Records;
import dev.pgduel.results.input.TextFile;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A plain table: threads, then a rate for each contender, with a row for each round. */
final class RateTable {
    static final int MOST_ROWS = 100_000;
    static final int MOST_CONTENDERS = 100;

    /** These limits on rates and cells keep a table and its report within a heap of 256 MB. */
    static final int MOST_VALUES = 200_000;

    static final int MOST_CELLS = 2_000;

    private static final Pattern MISSING = Pattern.compile("(?i)|-|na|n/a|#n/a|nan|null");

    private final Map<String, Map<Integer, List<Cell.Round>>> rates = new LinkedHashMap<>();
    private final Map<Integer, Integer> rowsByThreads = new HashMap<>();
    private long values;

    /** Adds a file's rows as further rounds. */
    List<Warning> read(Layout layout) throws IOException {
        try (Records records = new Records(layout)) {
            Records.Row header = records.header();
            int threads = header.find("threads") >= 0
                    ? header.find("threads")
                    : named(header).get(0);
            List<Records.Row> rows = rows(records, header);
            List<Integer> notes = named(header).stream()
                    .filter(column -> column != threads && holdsNotes(rows, column))
                    .toList();
            List<Integer> contenders = contenders(records.file, header, threads, notes);
            Decimals decimals = new Decimals(
                    records.file,
                    layout.separator(),
                    rows.stream()
                            .flatMap(row -> named(header).stream()
                                    .filter(column -> !notes.contains(column))
                                    .map(column -> new Decimals.Written(row.get(column), row.line())))
                            .toList());
            Set<Long> empty = new TreeSet<>();
            for (Records.Row row : rows) {
                double count = decimals.read(new Decimals.Written(row.get(threads), row.line()));
                if (count < 1 || count > 1e6 || count != Math.rint(count)) {
                    throw records.file.problem(
                            row.line(),
                            TextFile.quoted(row.get(threads))
                                    + " is not a thread count. The first column holds whole numbers from 1.");
                }
                int round = rowsByThreads.merge((int) count, 1, Integer::sum);
                if ((long) rowsByThreads.size() * rates.size() > MOST_CELLS) {
                    throw records.file.problem(
                            row.line(),
                            "its thread counts and contenders make more measurements than the limit of "
                                    + Numbers.plain(MOST_CELLS)
                                    + ". The first column is the calls in flight, not a row number.");
                }
                for (int column : contenders) {
                    if (MISSING.matcher(row.get(column)).matches()) {
                        empty.add(row.line());
                    } else {
                        double rate = decimals.read(new Decimals.Written(row.get(column), row.line()));
                        if (rate < 0) {
                            throw records.file.problem(
                                    row.line(),
                                    TextFile.quoted(row.get(column))
                                            + " is not a rate. Write 0 if the round did nothing.");
                        }
                        rates.computeIfAbsent(header.get(column), absent -> new TreeMap<>())
                                .computeIfAbsent((int) count, absent -> new ArrayList<>())
                                .add(new Cell.Round(round, rate, null, Figures.NONE));
                    }
                }
            }
            List<Warning> warnings = new ArrayList<>(records.warnings());
            notes.forEach(column -> warnings.add(new Warning(
                    Warning.Kind.SKIPPED,
                    "The column " + TextFile.quoted(header.get(column))
                            + " holds text and no rates, so it is left out.")));
            if (!empty.isEmpty()) {
                warnings.add(new Warning(
                        Warning.Kind.SKIPPED,
                        "Some rates are absent and are left out, on line "
                                + Numbers.shortList(
                                        empty.stream().map(String::valueOf).toList())
                                + ". Write 0 for a round that did nothing."));
            }
            return warnings;
        }
    }

    /** Notes have some text, and no cell that is a number. A rate with its unit, as in "950 rps", is refused as a bad rate. */
    private static boolean holdsNotes(List<Records.Row> rows, int column) {
        List<String> cells = rows.stream()
                .map(row -> row.get(column))
                .filter(MISSING.asMatchPredicate().negate())
                .toList();
        return cells.stream().anyMatch(cell -> Character.isLetter(cell.charAt(0)))
                && cells.stream().noneMatch(cell -> cell.matches("[-+]?[\\d.,\\h']+([eE][-+]?\\d+)?"));
    }

    private static List<Integer> named(Records.Row header) {
        return IntStream.range(0, header.size())
                .filter(column -> !header.get(column).isEmpty())
                .boxed()
                .toList();
    }

    private List<Integer> contenders(TextFile file, Records.Row header, int threads, List<Integer> notes) {
        List<Integer> columns = named(header).stream()
                .filter(column -> column != threads && !notes.contains(column))
                .toList();
        if (columns.size() > MOST_CONTENDERS) {
            throw file.problem(
                    header.line(),
                    "there are more contenders than the limit of " + MOST_CONTENDERS + ". Split the table.");
        }
        if (columns.isEmpty()) {
            throw file.problem(header.line(), "no column holds rates. Write each contender's rates as numbers.");
        }
        Set<String> labels = new HashSet<>();
        for (int column : columns) {
            if (!labels.add(header.get(column))) {
                throw file.problem(
                        header.line(),
                        "two columns are headed " + TextFile.quoted(header.get(column)) + ". Rename one.");
            }
            rates.putIfAbsent(header.get(column), new TreeMap<>());
        }
        return columns;
    }

    private List<Records.Row> rows(Records records, Records.Row header) {
        List<Records.Row> rows = new ArrayList<>();
        for (Records.Row row = records.next(); row != null; row = records.next()) {
            if (row.filled() > header.filled()) {
                throw records.file.problem(
                        row.line(),
                        "it has " + Numbers.count(row.filled(), "value") + " under " + header.filled()
                                + " headings. If its numbers hold commas, quote them or separate the columns with semicolons.");
            } else if (row.size() < header.filled()
                    || (records.atUnfinishedEnd() && endsShort(row, rows, header.filled() - 1))) {
                records.reject(
                        row,
                        "it has " + Numbers.count(row.size(), "value") + " under " + header.filled()
                                + " headings. Complete the line, or remove it.");
            } else if (!row.fields().equals(header.fields())) {
                rows.add(row);
                values += header.filled() - 1;
            }
            if (rows.size() > MOST_ROWS || values > MOST_VALUES) {
                throw records.file.problem("it is past the limit of " + Numbers.plain(MOST_ROWS) + " rows or "
                        + Numbers.plain(MOST_VALUES) + " rates. A row is a round, not a call.");
            }
        }
        return rows;
    }

    /** Many whole files lack the last line break, so the last value is taken as cut only if it is shorter than all above it. */
    private static boolean endsShort(Records.Row last, List<Records.Row> above, int column) {
        String value = last.get(column);
        List<String> others = above.stream().map(row -> row.get(column)).toList();
        ToIntFunction<String> wholeDigits =
                text -> text.replaceFirst("[.,]\\d*$", "").length();
        ToIntFunction<String> decimals = text -> text.length() - wholeDigits.applyAsInt(text);
        if (others.isEmpty() || value.isEmpty() || value.matches(".*[.,]")) {
            return !others.isEmpty();
        }
        int fewestWhole = others.stream()
                .skip(Math.max(0, others.size() - 3))
                .mapToInt(wholeDigits)
                .min()
                .orElseThrow();
        boolean evenDecimals = others.size() > 2
                && others.stream().mapToInt(decimals).distinct().count() == 1;
        // 950 below 1040 is a digit shorter, and whole; 104 is not.
        boolean lostDigits = decimals.applyAsInt(value) == 0
                && wholeDigits.applyAsInt(value) < fewestWhole
                && (wholeDigits.applyAsInt(value) < fewestWhole - 1
                        || value.charAt(0) < '5'
                        || others.get(others.size() - 1).charAt(0) >= '2');
        return lostDigits || (evenDecimals && decimals.applyAsInt(value) < decimals.applyAsInt(others.get(0)));
    }

    List<Cell> cells() {
        List<Cell> cells = new ArrayList<>();
        rates.forEach((label, byThreads) -> byThreads.forEach((threads, rounds) ->
                cells.add(Cell.ofRounds(label, Point.ofThreads(threads), null, Figures.NONE, rounds))));
        return cells;
    }
}
