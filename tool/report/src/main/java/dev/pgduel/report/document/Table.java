package dev.pgduel.report.document;

import static java.util.stream.Collectors.joining;

import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of text under headings. */
public record Table(List<Heading> headings, List<List<String>> rows) implements Block {
    public static final Table EMPTY = new Table(List.of(), List.of());
    private static final String ABSENT = "-";

    /** The head of a column. Numbers are aligned to the right. */
    public record Heading(String text, boolean numeric) {}

    /** How one column is read off an item. */
    public record Column<T>(Heading heading, Function<T, String> value) {
        public static <T> Column<T> text(String heading, Function<T, String> value) {
            return new Column<>(new Heading(heading, false), value);
        }

        public static <T> Column<T> figure(String heading, Function<T, String> value) {
            return new Column<>(new Heading(heading, true), value);
        }

        public static <T> Column<T> number(String heading, NumberOf<T> value) {
            return figure(heading, item -> Numbers.orDash(value.of(item)));
        }
    }

    /** A number that an item may lack. */
    public interface NumberOf<T> {
        @Nullable
        Number of(T item);
    }

    /** A row for each item. A column that no item has a value for is left out. */
    public static <T> Table of(List<T> items, List<Column<T>> columns) {
        List<Column<T>> filled = columns.stream()
                .filter(column ->
                        items.stream().map(column.value).anyMatch(value -> !value.isEmpty() && !value.equals(ABSENT)))
                .toList();
        return new Table(
                filled.stream().map(Column::heading).toList(),
                items.stream()
                        .map(item -> filled.stream()
                                .map(column -> column.value.apply(item))
                                .toList())
                        .toList());
    }

    @Override
    public boolean isEmpty() {
        return rows.isEmpty() || headings.size() < 2;
    }

    public boolean hasHeadings() {
        return headings.stream().anyMatch(heading -> !heading.text().isEmpty());
    }

    /**
     * A table without the columns that say the same in every row.
     *
     * @param caption what those said, which is empty if there were none
     */
    public record Varying(Table table, String caption) {}

    public Varying varying() {
        List<Integer> all = IntStream.range(0, headings.size()).boxed().toList();
        List<Integer> kept = all.stream()
                .filter(column ->
                        rows.stream().map(row -> row.get(column)).distinct().count() > 1)
                .toList();
        if (kept.isEmpty() || !hasHeadings()) {
            return new Varying(this, "");
        }
        String same = all.stream()
                .filter(column -> !kept.contains(column))
                .map(column -> headings.get(column).text() + ": " + rows.get(0).get(column))
                .collect(joining("; "));
        Table rest = new Table(
                kept.stream().map(headings::get).toList(),
                rows.stream().map(row -> kept.stream().map(row::get).toList()).toList());
        return new Varying(
                rest,
                same.isEmpty()
                        ? ""
                        : (rest.isEmpty()
                                        ? "For "
                                                + Numbers.list(rest.rows.stream()
                                                        .map(row -> row.get(0))
                                                        .distinct()
                                                        .toList())
                                                + " alike, "
                                        : "In every row, ")
                                + same + ".");
    }

    /** Each row as one line of text, which starts with its first column. */
    List<String> sentences() {
        return rows.stream()
                .map(row -> IntStream.range(1, row.size())
                        .filter(i -> !row.get(i).isEmpty())
                        .mapToObj(i -> (headings.get(i).text() + " " + row.get(i)).strip())
                        .collect(joining(", ", row.get(0) + ": ", ".")))
                .toList();
    }
}
