package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Options;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PostgresDownload;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.script.ScriptBinder;
import dev.pgduel.workload.script.ScriptParser;
import dev.pgduel.workload.script.Sequences;
import dev.pgduel.workload.script.SqlSource;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A value that a driver writes must be what the server makes of the same text, or the driver must refuse it by name. */
class ValuesIT {
    private static final Map<String, String> TEXTS = new LinkedHashMap<>();

    /** Not every driver takes the shared server's short logins. */
    private static PrivateServer server;

    @BeforeAll
    static void start() {
        server = PrivateServer.start(PostgresBinaries.find(null), Map.of("synchronous_commit", "off"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static {
        String moments =
                "2026-01-01 12:00:00+01|2026-01-01 00:00:00+01|2026-01-01 12:00:00|2026-01-01|2026-10-25 02:30:00|2026-03-29 02:30"
                        + "|2026-06-01T23:59:59.999999Z|Jan 8 1999 04:05 PST|epoch|infinity|-infinity|0044-03-15 12:00 BC|1500-02-28 10:00|12026-01-01";
        List.of("date", "timestamp", "timestamptz").forEach(type -> TEXTS.put(type, moments));
        List.of("time", "timetz")
                .forEach(type -> TEXTS.put(type, "04:05|04:05:06.789123-08|4:05 PM|allballs|24:00:00|23:59:59+05:45"));
        TEXTS.put("smallint", "0|-32768| 12 |+7");
        TEXTS.put("integer", "2147483647|007");
        TEXTS.put("bigint", "-9223372036854775808|9223372036854775807");
        TEXTS.put("numeric", "1.50|1e3|-0.000000000000000000000000000001|123456789012345678901234567890.123456789|NaN");
        List.of("real", "float8").forEach(type -> TEXTS.put(type, "0.1|1e-30|NaN|-inf|Infinity|3.4028235e38"));
        TEXTS.put("boolean", "t|no|ON|0");
        TEXTS.put("uuid", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11|{a0eebc999c0b4ef8bb6d6bb9bd380a11}");
        TEXTS.put("text", "| a |Zoë ✓|NULL|back\\slash");
        TEXTS.put("bytea", "\\x00ff|a\\000b|");
        TEXTS.put("interval", "1-2|90 minutes|P1Y2M3DT4H|1 decade|-1 day +02:03:04.5|1.5 months|36:00:00|1 year ago");
        TEXTS.put(
                "jsonb",
                "{\"n\": 12345678901234567890.123}|[0.10000000000000000001, 12345678901234567890123, null]|\"s\"|null|1.10|true");
        TEXTS.put("json", "{\"a\":[1.10,{\"b\":null}]}|{\"a\":1,\"a\":2}");
        TEXTS.put("inet", "10.0.0.1/8|::1");
        TEXTS.put("mood", "sad");
        TEXTS.put("day", "2026-01-01 00:00:00+01|infinity");
        TEXTS.put("integer[]", "{}|{1, NULL}|{{1,2},{3,4}}|[2:3]={7,8}");
        TEXTS.put("text[]", "{\"a,b\",NULL,\"NULL\"}");
        TEXTS.put("timestamptz[]", "{\"2026-01-01 12:00\"}|{infinity}");
        TEXTS.put("numeric[]", "{1.50}|{NaN}");
    }

    /** The forms above, and seeded ones of the types in which a digit or an hour is easily lost. */
    private static List<String> texts(String type) {
        Random random = new Random(type.hashCode());
        Stream<String> drawn = Stream.generate(() -> switch (type) {
            case "date", "timestamp", "timestamptz" ->
                LocalDateTime.ofEpochSecond(
                                random.nextLong(-4_000_000_000L, 4_000_000_000L),
                                1_000 * random.nextInt(1_000_000),
                                ZoneOffset.UTC)
                        + List.of("", "Z", "+05:45", "-11").get(random.nextInt(4));
            case "numeric", "jsonb" -> new BigDecimal(new BigInteger(90, random), random.nextInt(30)).toPlainString();
            case "float8" -> Double.toString(random.nextGaussian() * 1e10);
            case "interval" ->
                random.nextInt(-99, 99) + " mons " + random.nextInt(-99, 99) + " days "
                        + random.nextInt(-300_000_000, 300_000_000) + ".125 ms";
            default -> null;
        });
        return Stream.concat(
                        Stream.of(TEXTS.get(type).split("\\|", -1)),
                        drawn.limit(8).filter(Objects::nonNull))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pgjdbc", "pgjdbc-agroal", "spring-jdbc", "r2dbc", "spring-r2dbc", "vertx", "jasync"})
    @Tag("slow")
    void everyDriverWritesWhatTheServerMakesOfTheTextOrRefusesIt(String driver) {
        assertThat(refusedBy(driver, server.database().withSession(Database.TIME_ZONE, "Europe/Berlin")))
                .allMatch(each -> driver.equals("vertx")
                        && each.matches("(interval |json .*twice|.*(infinity|24:00:00|NaN}|\\{\\{|]=)).*"));
    }

    @Tag("slow")
    @Test
    void pgAdbaRefusesWhatItWouldGetWrong() {
        try (PrivateServer old =
                PrivateServer.start(PostgresDownload.fetch("13.22.0"), Map.of("synchronous_commit", "off"))) {
            assertThat(refusedBy("pgadba", old.database())).noneMatch(each -> each.matches("(integer|bigint|uuid) .*"));
        }
    }

    /** Checks every value that the driver writes, and gives those that it refuses. */
    private static List<String> refusedBy(String driver, Database database) {
        List<String> wrong = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        try (ServerSession session = ServerSession.open(database);
                Client client = Distribution.catalog().named(driver).load().open(database, Options.defaults())) {
            session.execute(
                    "drop schema public cascade; create schema public; create type mood as enum ('sad'); create domain day as date");
            TEXTS.keySet().forEach(type -> {
                String table = "of_" + type.replace("[]", "_array");
                session.execute("create table " + table + " (v " + type + ")");
                for (String text : texts(type)) {
                    session.execute("delete from " + table);
                    try {
                        write(client, session, table, text);
                        String got =
                                session.query("select v::text from " + table).get(0);
                        String expected = session.query("select ?::text::" + type + "::text", text)
                                .get(0);
                        if (!got.equals(expected)) {
                            wrong.add(type + " " + text + " became " + got + ", not " + expected);
                        }
                    } catch (BadInputException | DatabaseException e) {
                        (e instanceof BadInputException && e.getMessage().contains("cannot send") ? refused : wrong)
                                .add(type + " " + text + ": " + e.getMessage());
                    }
                }
            });
        }
        assertThat(wrong).isEmpty();
        return refused;
    }

    private static void write(Client client, ServerSession session, String table, String text) {
        ScriptBinder.Bound bound = ScriptBinder.bind(
                        List.of(ScriptParser.parse(
                                "s",
                                1,
                                new SqlSource("s", "insert into " + table + " values (:v);"),
                                new ArrayList<>())),
                        new Variables(Map.of("v", text), Map.of()),
                        new Sequences(Pgduel.HOME::getParent),
                        new ScriptBinder.Server(session, WritePolicy.ALLOWED, ""))
                .get(0);
        SqlSource.refuse(bound.problems());
        Workload workload = WorkloadSpec.Scripts.of(bound.script()).build(1);
        workload.suit(client);
        client.call(((Workload.Queries) workload.calls(0)).next());
    }
}
