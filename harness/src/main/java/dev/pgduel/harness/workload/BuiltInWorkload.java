package dev.pgduel.harness.workload;

import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The workloads that need no SQL from the user. Each checks its replies. */
public enum BuiltInWorkload {
    ECHO(Echo.SQL.numbered()),
    ROW("one row of 8 mixed columns, by primary key"),
    ROWS("1,000 rows of 8 mixed columns"),
    TRANSACTION("a select, an update and a select in one transaction"),
    MIXED("the echo, with 1% of calls taking 100 ms");

    static final Duration SLOW_CALL = Duration.ofMillis(100);

    private static final int TABLE_ROWS = 20_000;
    private static final int PAGE_ROWS = 1_000;
    private static final int ONE_SLOW_IN = 100;

    private final String description;

    BuiltInWorkload(String description) {
        this.description = description;
    }

    public String describe() {
        return name().toLowerCase(Locale.ROOT) + ": " + description;
    }

    public boolean needsTable() {
        return this != ECHO && this != MIXED;
    }

    /** The statements that make and fill the table, in a schema that exists. */
    public static List<String> tableStatements(String schema) {
        return List.of(
                "create table " + schema
                        + ".items (id int primary key, name text, price numeric(10, 2), weight float8, active bool, made timestamptz, token uuid, sold int8) with (fillfactor = 70)",
                "insert into " + schema
                        + ".items select n, 'item ' || n, n / 100.0, n * 0.25, n % 2 = 0, timestamptz '2020-01-01 00:00+00' + n * interval '1 minute',"
                        + " md5(n::text)::uuid, 0 from generate_series(1, " + TABLE_ROWS + ") n",
                "analyze " + schema + ".items");
    }

    int highestKey() {
        return this == ROWS ? TABLE_ROWS - PAGE_ROWS + 1 : TABLE_ROWS;
    }

    static SplittableRandom random(long seed, int lane) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + lane).split();
    }

    Workload build(String schema, long seed) {
        String table = schema + ".items";
        return switch (this) {
            case ECHO -> new EchoWorkload();
            case MIXED -> mixed(seed);
            case ROW -> {
                Sql row = Sql.parse("select * from " + table + " where id = $1");
                yield byKey(seed, 1, id -> new Query.Statement(row, List.of(id)));
            }
            case ROWS -> {
                Sql page = Sql.parse("select * from " + table + " where id >= $1 order by id limit " + PAGE_ROWS);
                yield byKey(seed, PAGE_ROWS, id -> new Query.Statement(page, List.of(id)));
            }
            case TRANSACTION -> {
                Sql read = Sql.parse("select id, name, price from " + table + " where id = $1");
                Sql update = Sql.parse("update " + table + " set sold = sold + 1 where id = $1");
                yield byKey(
                        seed,
                        1,
                        id -> new Query.Transaction(Stream.of(read, update, read)
                                .map(sql -> new Query.Statement(sql, List.of(id)))
                                .toList()));
            }
        };
    }

    /** Asks for a random key, and expects so many rows from that key on. */
    private Workload byKey(long seed, int expectedRows, IntFunction<Query> query) {
        return lane -> new Workload.Calls() {
            private final SplittableRandom random = random(seed, lane);
            private int id;

            @Override
            public Query next() {
                id = random.nextInt(1, highestKey() + 1);
                return query.apply(id);
            }

            @Override
            public boolean accepts(Rows rows) {
                return rows.count() == expectedRows
                        && Objects.equals(rows.get(0, 0), id)
                        && Objects.equals(rows.get(expectedRows - 1, 0), id + expectedRows - 1);
            }
        };
    }

    private static Workload mixed(long seed) {
        Sql sleepy = Sql.parse("select $1 as t from pg_sleep(" + SLOW_CALL.toMillis() / 1e3 + ")");
        return lane -> new Workload.Calls() {
            private final Workload.Calls echo = new EchoWorkload().calls(lane);
            // Exactly every hundredth call, from a random start: left to chance, their number would drown the result.
            private int untilSlow = random(seed, lane).nextInt(ONE_SLOW_IN);

            @Override
            public Query next() {
                Query.Statement fast = (Query.Statement) echo.next();
                untilSlow = Math.floorMod(untilSlow - 1, ONE_SLOW_IN);
                return isSlow() ? new Query.Statement(sleepy, fast.values()) : fast;
            }

            @Override
            public boolean accepts(Rows rows) {
                return echo.accepts(rows);
            }

            @Override
            public boolean isSlow() {
                return untilSlow == 0;
            }
        };
    }
}
