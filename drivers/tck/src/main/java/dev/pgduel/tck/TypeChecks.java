package dev.pgduel.tck;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Client;
import dev.pgduel.api.Query;
import dev.pgduel.api.Value;
import dev.pgduel.testbed.ServerSession;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sends a value of every type through a client, and has the server say what arrived. */
final class TypeChecks {
    private static final String AWKWARD = "a \"q\", {b} \\ NULL\n";

    /** A value of a type, and the same in SQL. */
    private record Sample(String type, Object value, String literal) {}

    private static final List<Sample> SAMPLES = List.of(
            new Sample("int4[]", new Value.Array("int4", new @Nullable Integer[] {1, null, -3}), "{1,NULL,-3}"),
            new Sample("int8[]", new Value.Array("int8", new Long[0]), "{}"),
            new Sample(
                    "text[]",
                    new Value.Array("text", new @Nullable String[] {AWKWARD, "", null, "NULL"}),
                    "{\"a \\\"q\\\", {b} \\\\ NULL\n\",\"\",NULL,\"NULL\"}"),
            new Sample("varchar[]", new Value.Array("varchar", new String[] {"x"}), "{x}"),
            new Sample(
                    "uuid[]",
                    new Value.Array("uuid", new UUID[] {new UUID(0, 1)}),
                    "{00000000-0000-0000-0000-000000000001}"),
            new Sample("numeric[]", new Value.Array("numeric", new BigDecimal[] {new BigDecimal("1.50")}), "{1.50}"),
            new Sample("date[]", new Value.Array("date", new LocalDate[] {LocalDate.of(2020, 2, 29)}), "{2020-02-29}"),
            new Sample("bytea[]", new Value.Array("bytea", new byte[][] {{1}}), "{\"\\\\x01\"}"),
            new Sample(
                    "jsonb[]",
                    new Value.Array("jsonb", new Value.Json[] {new Value.Json("{\"a\": 1}", true)}),
                    "{\"{\\\"a\\\": 1}\"}"),
            new Sample(
                    "interval[]",
                    new Value.Array("interval", new Value.Interval[] {new Value.Interval(0, 2, 0)}),
                    "{\"2 days\"}"),
            new Sample("mood", new Value.Untyped("calm"), "calm"),
            new Sample("mood", new Value.Untyped(""), ""),
            new Sample("mood[]", new Value.Untyped("{calm}"), "{calm}"),
            new Sample("json", new Value.Json("[1,\"é\"]", false), "[1,\"é\"]"),
            new Sample("jsonb", new Value.Json("{\"a\": {\"b\": [1, null]}}", true), "{\"a\": {\"b\": [1, null]}}"),
            new Sample("jsonb", new Value.Json("{}", true), "{}"),
            new Sample("jsonb", new Value.Json("\"\"", true), "\"\""),
            new Sample("jsonb", new Value.Json("null", true), "null"),
            new Sample("bytea", new byte[] {0, -1, 92}, "\\x00ff5c"),
            new Sample("bytea", new byte[0], "\\x"),
            new Sample("numeric", new BigDecimal("-12345678901234567890.120"), "-12345678901234567890.120"),
            new Sample("interval", new Value.Interval(14, 3, 14_706_000_007L), "1 year 2 mons 3 days 04:05:06.000007"),
            new Sample("interval", new Value.Interval(0, 0, -1_500_000), "-1.5 seconds"),
            new Sample("interval", new Value.Interval(0, 0, 0), "0"),
            new Sample("time", LocalTime.of(23, 59, 58, 123_456_000), "23:59:58.123456"),
            new Sample("timetz", OffsetTime.parse("01:02:03+05:45"), "01:02:03+05:45"),
            new Sample("positive", new Value.Domain(7), "7"),
            new Sample("label", new Value.Domain(""), ""),
            new Sample("pair", new Value.Untyped("(1,a)"), "(1,a)"));

    private TypeChecks() {}

    static void roundTrip(Client client, ServerSession admin) {
        admin.execute("create type mood as enum ('calm', ''); create domain positive as int check (value > 0);"
                + " create domain label as text; create type pair as (n int, t text)");
        for (Sample sample : SAMPLES) {
            String table = "typed" + SAMPLES.indexOf(sample);
            admin.execute("create table " + table + " (n serial, v " + sample.type + ")");
            String insert = "insert into " + table + " (v) values ($1) returning v";
            Object decoded = requireNonNull(
                    client.call(Query.Statement.of(insert, sample.value)).get(0, 0));
            client.call(Query.Statement.of(insert, client.bindable(sample.value)));
            assertThat(client.call(Query.Statement.of(insert, (Object) null)).get(0, 0))
                    .isNull();

            String cast = "select ?::text::" + sample.type + "::text";
            String expected = admin.query(cast, sample.literal).get(0);
            assertThat(admin.query("select coalesce(v::text, 'nothing') from " + table + " order by n"))
                    .as(sample.type)
                    .containsExactly(expected, expected, "nothing");
            assertThat(admin.query(cast, Value.text(portable(client, decoded, sample.type.startsWith("json")))))
                    .as(sample.type + " as it was read")
                    .containsExactly(expected);
        }
        // An operator takes only an array of just its own type.
        assertThat(client.call(Query.Statement.of(
                                "select 2 = any($1) and array['a'] <@ $2",
                                new Value.Array("int4", new Integer[] {1, 2}),
                                new Value.Array("text", new String[] {"a"})))
                        .get(0, 0))
                .isEqualTo(true);
    }

    private static Object portable(Client client, Object decoded, boolean isJson) {
        Object value = client.portable(decoded, isJson);
        return value instanceof Object[] elements
                ? Arrays.stream(elements)
                        .map(each -> each == null ? null : client.portable(each, isJson))
                        .toArray()
                : value;
    }
}
