package dev.pgduel.runner.explain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Value;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.workload.script.Hazards;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks that all contenders get the same rows for the same calls. */
public final class SameRows {
    /** Stands for a value whose Java type is the library's own, such as a point, which cannot be compared. */
    private static final Object OWN_TYPE = new Object();
    /** The place of the number of rows, beside the columns. */
    private static final int ROW_COUNT = -1;

    private static final int FIRST_COMPARED_YEAR = 1900;
    private static final int LAST_COMPARED_YEAR = 9999;

    private static final ObjectReader EXACT = Json.MAPPER.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private SameRows() {}

    /**
     * Throws if two contenders disagree, and otherwise says what was compared. The first observation is the baseline's and the
     * last the control's, which is the same driver. What differs between their passes is the query's own doing, as with
     * {@code now()}. What only another contender varies is that contender's fault.
     */
    public static String check(List<Observation> all) {
        Set<String> statements = all.get(0).replies().keySet();
        if (statements.isEmpty()) {
            return "The contenders' rows are not compared, because no call only reads, and one that writes may not give the same twice.";
        }
        List<Set<Integer>> varying = statements.stream()
                .map(sql -> check(all, sql))
                .filter(places -> !places.contains(ROW_COUNT))
                .toList();
        int columns = varying.stream().mapToInt(Set::size).sum();
        int left = statements.size() - varying.size();
        return varying.isEmpty()
                ? "The contenders' rows are not compared, because their number varies from call to call."
                : "Checked: every contender gets the same rows"
                        + (columns == 0
                                ? "."
                                : ", apart from " + Numbers.count(columns, "column") + " that the query itself varies.")
                        + (left == 0
                                ? ""
                                : " That leaves out " + Numbers.count(left, "statement")
                                        + " whose number of rows varies.");
    }

    /** Returns the places that one statement varies by itself. */
    private static Set<Integer> check(List<Observation> all, String sql) {
        Function<Map<String, List<Rows>>, List<Rows>> of = replies -> replies.getOrDefault(sql, List.of());
        List<Rows> expected = of.apply(all.get(0).replies());
        Function<Observation, Set<Integer>> differing = other -> {
            Set<Integer> places = differences(expected, of.apply(other.replies()));
            places.addAll(differences(expected, of.apply(other.repliesAgain())));
            return places;
        };
        Set<Integer> varying = differing.apply(all.get(0));
        varying.addAll(differing.apply(all.get(all.size() - 1)));
        for (Observation other : all) {
            Set<Integer> wrong = differing.apply(other);
            wrong.removeAll(varying);
            if (!wrong.isEmpty() && !varying.contains(ROW_COUNT)) {
                int first = wrong.iterator().next();
                throw new RunException(other.explanation().contender() + " and "
                        + all.get(0).explanation().contender() + " get different rows for the same call, in "
                        + (first == ROW_COUNT ? "their number" : "column " + (first + 1))
                        + ". Add an order by, or cast that column to text, in: "
                        + Printable.oneLine(Hazards.withoutLiterals(sql)));
            }
        }
        return varying;
    }

    private static Set<Integer> differences(List<Rows> one, List<Rows> other) {
        Set<Integer> places = new TreeSet<>(one.size() == other.size() ? Set.of() : Set.of(ROW_COUNT));
        for (int call = 0; call < Math.min(one.size(), other.size()); call++) {
            List<?> first = one.get(call).values();
            List<?> second = other.get(call).values();
            if (one.get(call).count() != other.get(call).count() || first.size() != second.size()) {
                places.add(ROW_COUNT);
                continue;
            }
            for (int i = 0; i < first.size(); i++) {
                if (differ(plain(first.get(i)), plain(second.get(i)))) {
                    places.add(i % (first.size() / one.get(call).count()));
                }
            }
        }
        return places;
    }

    private static boolean differ(@Nullable Object one, @Nullable Object other) {
        if (one instanceof List<?> first && other instanceof List<?> second) {
            return first.size() != second.size()
                    || IntStream.range(0, first.size())
                            .anyMatch(i -> differ(plain(first.get(i)), plain(second.get(i))));
        }
        if (one instanceof Value.Json first && other instanceof Value.Json second) {
            return !sameJson(first.text(), second.text());
        }
        boolean comparable = one != OWN_TYPE
                && other != OWN_TYPE
                && (one == null || other == null || one.getClass() == other.getClass());
        return comparable && !Objects.equals(one, other);
    }

    /** Vert.x parses a document, which changes its spacing and the zeros at the end of its numbers. */
    private static boolean sameJson(String one, String other) {
        try {
            return EXACT.readTree(one)
                    .equals(
                            (first, second) -> first.equals(second)
                                            || (first.isNumber()
                                                    && second.isNumber()
                                                    && first.decimalValue().compareTo(second.decimalValue()) == 0)
                                    ? 0
                                    : 1,
                            EXACT.readTree(other));
        } catch (JsonProcessingException e) {
            return one.equals(other);
        }
    }

    /** A value in a form that does not depend on the library. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value == null
                || value instanceof String
                || value instanceof Boolean
                || value instanceof UUID
                || value instanceof List
                || value instanceof Value.Json
                || value instanceof LocalTime
                || value instanceof OffsetTime) {
            return value;
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof Value.Interval span) {
            // As the server compares them. Vert.x turns hours into days, and days into months.
            return Duration.of(span.micros(), ChronoUnit.MICROS).plusDays(30L * span.months() + span.days());
        } else if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue())
                    ? new BigDecimal(number.toString()).stripTrailingZeros()
                    : (Object) number.doubleValue();
        }
        LocalDate day = day(value);
        // Each library has a far date of its own for infinity, and JDBC's calendar and time zones differ before 1900.
        if (day == null || day.getYear() < FIRST_COMPARED_YEAR || day.getYear() > LAST_COMPARED_YEAR) {
            return OWN_TYPE;
        }
        if (value instanceof Timestamp timestamp) {
            return timestamp.toInstant();
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        return value instanceof LocalDateTime time
                ? time.atZone(ZoneId.systemDefault()).toInstant()
                : day;
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's types are these.
    private static @Nullable LocalDate day(Object value) {
        if (value instanceof java.util.Date jdbc && !(value instanceof java.sql.Time)) {
            return LocalDate.ofInstant(Instant.ofEpochMilli(jdbc.getTime()), ZoneId.systemDefault());
        }
        return value instanceof TemporalAccessor time ? time.query(TemporalQueries.localDate()) : null;
    }
}
