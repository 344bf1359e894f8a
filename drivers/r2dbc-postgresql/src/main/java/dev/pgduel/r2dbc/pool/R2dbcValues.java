package dev.pgduel.r2dbc.pool;

import dev.pgduel.api.Value;
import io.r2dbc.postgresql.codec.Interval;
import io.r2dbc.postgresql.codec.Json;
import io.r2dbc.postgresql.codec.PostgresqlObjectId;
import io.r2dbc.spi.Parameters;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Binds and reads the types that R2DBC has no class for, with r2dbc-postgresql's own. */
final class R2dbcValues {
    private static final Map<String, PostgresqlObjectId> TEXT_ARRAYS = Map.of(
            "text",
            PostgresqlObjectId.TEXT_ARRAY,
            "varchar",
            PostgresqlObjectId.VARCHAR_ARRAY,
            "bpchar",
            PostgresqlObjectId.BPCHAR_ARRAY,
            "name",
            PostgresqlObjectId.NAME_ARRAY);

    private R2dbcValues() {}

    /** As {@code Client.bindable}. */
    static Object bindable(Object value) {
        if (value instanceof Value.Json json) {
            return json.isJsonb() ? Json.of(json.text()) : Parameters.in(PostgresqlObjectId.JSON, json.text());
        }
        // The library's own interval would turn 24 hours into a day, which differs where the clocks change.
        if (value instanceof Value.Interval span && Math.abs(span.micros()) < TimeUnit.DAYS.toMicros(1)) {
            return Interval.of(Period.of(0, span.months(), span.days()), Duration.of(span.micros(), ChronoUnit.MICROS));
        }
        if (value instanceof Value.Array array
                && !(array.elements() instanceof Value[] || array.elements() instanceof byte[][])) {
            PostgresqlObjectId text = TEXT_ARRAYS.get(array.elementType());
            return text == null ? array.elements() : Parameters.in(text, array.elements());
        }
        if (value instanceof Value.Domain domain) {
            return bindable(domain.base());
        }
        return value instanceof Value ? Parameters.in(PostgresqlObjectId.UNSPECIFIED, value.toString()) : value;
    }

    /** As {@code Client.portable}. */
    static Object portable(Object decoded) {
        if (decoded instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        if (decoded instanceof Interval span) {
            return new Value.Interval(
                    (int) span.getPeriod().toTotalMonths(),
                    span.getDays(),
                    TimeUnit.MICROSECONDS.convert(span.getDuration()));
        }
        return decoded instanceof Json json ? new Value.Json(json.asString(), true) : decoded;
    }
}
