package dev.pgduel.jdbc;

import dev.pgduel.api.Value;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.LocalTime;
import java.time.OffsetTime;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PGobject;

/** Binds and reads the types that JDBC has no class for, with pgjdbc's own. */
public final class JdbcValues {
    private static final long MICROS_PER_MINUTE = 60_000_000;

    private JdbcValues() {}

    /** As {@code Client.bindable}. An array needs a connection, so it is made when it is bound. */
    public static Object bindable(Object value) {
        if (value instanceof Value.Json json) {
            PGobject object = new PGobject();
            object.setType(json.isJsonb() ? "jsonb" : "json");
            try {
                object.setValue(json.text());
            } catch (SQLException e) {
                throw Statements.failure(e);
            }
            return object;
        }
        if (value instanceof Value.Interval span) {
            long minutes = span.micros() / MICROS_PER_MINUTE;
            return new PGInterval(
                    0,
                    span.months(),
                    span.days(),
                    (int) (minutes / 60),
                    (int) (minutes % 60),
                    (span.micros() % MICROS_PER_MINUTE) / 1e6);
        }
        return value instanceof Value.Domain domain ? bindable(domain.base()) : value;
    }

    public static void bind(PreparedStatement prepared, int index, @Nullable Object given) throws SQLException {
        Object value = given instanceof Value ? bindable(given) : given;
        if (value instanceof Value.Array array) {
            prepared.setArray(index, prepared.getConnection().createArrayOf(array.elementType(), array.elements()));
        } else if (value instanceof Value.Untyped untyped) {
            prepared.setObject(index, untyped.text(), Types.OTHER);
        } else {
            prepared.setObject(index, value);
        }
    }

    static @Nullable Object read(ResultSet results, int column) throws SQLException {
        Object value = results.getObject(column);
        if (value instanceof Array array) {
            // pgjdbc decodes the elements only when it is asked for them, and the other libraries always do.
            array.getArray();
        } else if (value instanceof Time time) {
            Class<?> exact = results.getMetaData().getColumnTypeName(column).equals("timetz")
                    ? OffsetTime.class
                    : LocalTime.class;
            return new ExactTime(time, results.getObject(column, exact).toString());
        }
        return value;
    }

    /** As {@code Client.portable}. */
    public static Object portable(Object decoded) {
        try {
            if (decoded instanceof Array array) {
                return array.getBaseType() == Types.TIME ? array.toString() : array.getArray();
            }
        } catch (SQLException e) {
            throw Statements.failure(e);
        }
        if (decoded instanceof PGInterval span) {
            return new Value.Interval(
                    12 * span.getYears() + span.getMonths(),
                    span.getDays(),
                    (60L * span.getHours() + span.getMinutes()) * MICROS_PER_MINUTE
                            + Math.round(span.getSeconds() * 1e6));
        }
        if (decoded instanceof PGobject object && object.getType().matches("jsonb?")) {
            return new Value.Json(object.toString(), object.getType().equals("jsonb"));
        }
        return decoded instanceof ExactTime time
                ? time.text.matches(".*[-+Z].*") ? OffsetTime.parse(time.text) : LocalTime.parse(time.text)
                : decoded;
    }

    /** JDBC's time, which has neither microseconds nor an offset, together with the text that has both. */
    @SuppressWarnings("JavaUtilDate")
    private static final class ExactTime extends Time {
        private static final long serialVersionUID = 1;

        private final String text;

        ExactTime(Time time, String text) {
            super(time.getTime());
            this.text = text;
        }
    }
}
