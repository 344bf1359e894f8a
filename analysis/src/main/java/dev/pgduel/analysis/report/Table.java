package dev.pgduel.analysis.report;

import static java.util.stream.Collectors.joining;

import dev.pgduel.format.text.Numbers;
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
