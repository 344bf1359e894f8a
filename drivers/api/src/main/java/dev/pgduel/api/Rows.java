package dev.pgduel.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reply, with every column of every row decoded.
 *
 * @param count the rows returned or, where the statement returns none, affected
 * @param values the decoded values, row after row
 */
public record Rows(int count, List<?> values) {
    /** The value at a row and a column, both counted from 0. */
    public @Nullable Object get(int row, int column) {
        int columns = values.size() / Math.max(count, 1);
        return values.get(row * columns + Objects.checkIndex(column, columns));
    }

    /** Appends another reply to the same statement. */
    public Rows followedBy(Rows later) {
        List<@Nullable Object> both = new ArrayList<>(values);
        both.addAll(later.values);
        return new Rows(count + later.count, both);
    }
}
