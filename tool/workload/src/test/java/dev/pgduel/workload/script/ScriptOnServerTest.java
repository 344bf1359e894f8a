package dev.pgduel.workload.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptOnServerTest {
    private static PrivateServer server;
    private static ServerSession session;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        server = PrivateServer.start();
        session = ServerSession.open(server.database());
    }

    @AfterAll
    static void stop() {
        session.close();
        server.close();
    }

    private static Script bind(String name, int weight, String text, String... params) {
        ScriptBinder.Bound bound = ScriptBinder.bind(
                        List.of(ScriptParser.parse(name, weight, new SqlSource("s.sql", text), new ArrayList<>())),
                        Variables.parse(List.of("zip=007"), List.of(params)).withScale(session),
                        Sequences.temporary(),
                        new ScriptBinder.Server(session, WritePolicy.ALLOWED, "Fix it."))
                .get(0);
        SqlSource.refuse(bound.problems());
        return bound.script();
    }

    private static Rows call(Script script) {
        return session.inTransaction(
                () -> WorkloadSpec.Scripts.of(script).build(1).calls(5).call(new TrialClient(session)));
    }

    private static Pgbench pgbench() {
        Optional<Pgbench> pgbench = Pgbench.find(Optional.of(server.binaries()));
        assumeTrue(pgbench.isPresent(), "pgbench is not installed");
        return pgbench.get();
    }

    private static String expression(SplittableRandom random, int depth) {
        String[] leaves = {
            "0",
            "1",
            "2",
            "7",
            "-3",
            "63",
            "1000003",
            "9223372036854775807",
            "0.5",
            "2.25",
            "1e3",
            "true",
            "false",
            "null",
            "pi()"
        };
        String[] forms =
                ("_ + _;_ - _;_ * _;_ / _;_ % _;_ & _;_ | _;_ # _;_ << 3;_ >> 2;~ _;- _;(_);(_ < _);(_ <= _);(_ = _);(_ <> _);(_ != _);(_ >= _);(_ and _);(_ or _);(not _);"
                                + "(_ is null);(_ is not true);(_ notnull);case when _ then _ else _ end;case when _ then _ end;abs(_);double(_);int(_);sqrt(_);ln(_);exp(_);pow(_, 2);mod(_, _);"
                                + "least(_, _, _);greatest(_, _);hash(_, 5);hash_fnv1a(_, _);hash_murmur2(_, _);permute(_, 1000, _)")
                        .split(";", -1);
        return depth == 0 || random.nextInt(5) == 0
                ? leaves[random.nextInt(leaves.length)]
                : Pattern.compile("(?<!\\w)_")
                        .matcher(forms[random.nextInt(forms.length)])
                        .replaceAll(place -> expression(random, depth - 1));
    }

    @Test
    @Tag("slow")
    void anExpressionHasPgbenchsValueOrFailsAsItDoes() throws IOException {
        Pgbench pgbench = pgbench();
        SplittableRandom random = new SplittableRandom(7);
        Map<String, Object> valued = new LinkedHashMap<>();
        List<String> failing = new ArrayList<>();
        while (valued.size() < 3_000) {
            String expression = expression(random, 3);
            ParsedScript script = ScriptParser.parse(
                    "s", 1, new SqlSource("s.sql", "\\set x " + expression + "\nselect 1"), new ArrayList<>());
            SqlSource.refuse(script.problems());
            try {
                valued.put(
                        expression,
                        ((Script.Assign) ((ParsedScript.Ready) script.commands().get(0)).step())
                                .expression()
                                .value(new Object[2], random));
            } catch (DatabaseException e) {
                failing.add(expression);
            }
        }

        String output = debug(pgbench, valued.keySet()).output();
        List<String> expressions = List.copyOf(valued.keySet());
        int done =
                (int) output.lines().filter(line -> line.startsWith("debug(")).count();
        assertThat(expressions.subList(done, Math.min(done + 1, expressions.size())))
                .as("pgbench refuses this")
                .isEmpty();
        Iterator<String> printed = output.lines()
                .filter(line -> line.startsWith("debug("))
                .map(line -> line.replaceFirst(".*\\): ", ""))
                .iterator();
        valued.forEach((expression, ours) -> {
            String theirs = printed.next();
            if (ours instanceof Double number) {
                double value = Double.parseDouble(
                        theirs.replace("double ", "").replace("inf", "Infinity").replaceFirst("-?nan", "NaN"));
                assertThat(number.equals(value) || Math.abs(number - value) <= 1e-13 * Math.abs(value))
                        .as("%s is %s, not %s", expression, theirs, ours)
                        .isTrue();
            } else {
                assertThat(ours == null ? "null" : (ours instanceof Long ? "int " : "boolean ") + ours)
                        .as(expression)
                        .isEqualTo(theirs);
            }
        });
        for (String expression : failing.subList(0, 40)) {
            assertThat(debug(pgbench, List.of(expression)).output())
                    .as(expression)
                    .contains("aborted");
        }
    }

    private Programs.Exit debug(Pgbench pgbench, Collection<String> expressions) throws IOException {
        Path file = Files.write(
                folder.resolve("e.sql"),
                expressions.stream().map(each -> "\\set x debug(" + each + ")").toList());
        return Programs.run(
                pgbench.command(server.database(), List.of("-n", "-t", "1", "-f", file.toString())),
                "",
                Duration.ofMinutes(1));
    }

    @Test
    void everyProblemOfAScriptIsReportedAtOnce() {
        assertThatThrownBy(() -> bind("s", 1, "\\set a 1 +\nselect * from nowhere;\n\\shell id\nselect :zap;"))
                .hasMessageContainingAll("4 problems", "line 1:", "line 2:", "line 3:", "line 4:");
    }

    @Test
    void aFailedStatementIsGivenAsTheReasonThatPgbenchHasNoRate() throws IOException {
        Pgbench pgbench = pgbench();
        Pgbench.Scripts script = scripts("select 1 / 0;");

        assertThatThrownBy(() -> pgbench.run(server.database(), script, 1, true, Duration.ofSeconds(1), List.of()))
                .hasMessage("A statement failed, and pgbench does not go on after that.");
    }

    @Test
    void pgbenchsCommitsAreCountedExactlyForEachScriptOnSeveralThreads() throws IOException {
        session.execute("create unlogged table counted (script int)");
        Pgbench.Scripts scripts = scripts(
                "insert into counted values (0);",
                "insert into counted values (1);",
                "do $$ begin raise serialization_failure; end $$;");
        assumeTrue(
                pgbench().version().matches("pgbench (1[5-9]|[2-9]\\d).*"),
                "this pgbench stops at a serialization failure");

        Pgbench.Totals totals = pgbench().run(server.database(), scripts, 4, true, Duration.ofSeconds(1), List.of());

        assertThat(totals.transactions())
                .containsExactly(
                        session.number("select count(*) from counted where script = 0"),
                        session.number("select count(*) from counted where script = 1"),
                        0L);
        assertThat(totals.transactions().get(0)).isPositive();
    }

    private Pgbench.Scripts scripts(String... texts) throws IOException {
        List<String> files = new ArrayList<>();
        for (String text : texts) {
            files.add(Files.writeString(folder.resolve(files.size() + ".sql"), text)
                    .toString());
        }
        return new Pgbench.Scripts(files, Map.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "random(3, 22)",
                "random_zipfian(3, 22, 1.3)",
                "random_gaussian(3, 22, 2.5)",
                "random_exponential(3, 22, 3.0)"
            })
    void eachDistributionMatchesPgbenchs(String function) throws IOException {
        int draws = 40_000;
        // pgbench prints what debug() is given.
        Path file = Files.writeString(folder.resolve("draw.sql"), "\\set x debug(" + function + ")\n");
        String printed = Programs.run(
                        pgbench()
                                .command(
                                        server.database(),
                                        List.of("-n", "-t", "" + draws, "--random-seed=1", "-f", file.toString())),
                        "",
                        Duration.ofMinutes(1))
                .orThrow("pgbench failed");
        long[] theirs = new long[20];
        Pattern.compile("\\): int (\\d+)")
                .matcher(printed)
                .results()
                .forEach(found -> theirs[Integer.parseInt(found.group(1)) - 3]++);
        long[] ours = new long[20];
        Workload.Queries calls =
                (Workload.Queries) WorkloadSpec.Scripts.of(bind("d", 1, "\\set x " + function + "\nselect :x::int"))
                        .build(1)
                        .calls(0);
        IntStream.range(0, draws)
                .forEach(i ->
                        ours[(Integer) ((Query.Statement) calls.next()).values().get(0) - 3]++);
        assertThat(Arrays.stream(theirs).sum()).isEqualTo(draws);
        assertThat(new ChiSquareTest().chiSquareTestDataSetsComparison(ours, theirs))
                .isGreaterThan(0.001);
    }

    @Test
    void weightsHoldEvenOverAFewHundredCalls() {
        Workload.Queries calls = (Workload.Queries) new WorkloadSpec.Scripts(
                        List.of(bind("a", 70, "select 1"), bind("b", 29, "select 2"), bind("c", 1, "select 3")),
                        Duration.ZERO)
                .build(1)
                .calls(0);
        double[] counts = new double[3];
        for (int call = 0; call < 300; call++) {
            calls.next();
            counts[calls.script()]++;
        }
        assertThat(counts).containsExactly(new double[] {210, 87, 3}, within(3.0));
    }

    @Test
    void valuesPassFromAReplyToALaterStatementUnchanged() throws IOException {
        Path file = Files.writeString(folder.resolve("v.csv"), "who,price\n'); drop table x; --,1.50\n");
        Script script = bind("s", 1, """
        select timestamptz '2020-01-01 12:00+05' as t, timestamp '2020-03-29 02:30' as l, 41 as n \\gset my_
        \\set next :my_n + :scale
        select concat_ws('|', extract(epoch from :my_t::timestamptz)::int, :my_l::timestamp, :next::int, :zip::text, :client_id::int, :who::text, :price::numeric);
        """, "who,price=csv:" + file);
        assertThat(call(script).get(0, 0))
                .isEqualTo("1577862000|2020-03-29 02:30:00|42|007|5|'); drop table x; --|1.50");
        assertThatThrownBy(() -> call(bind("s", 1, "select 1 as n where false \\gset")))
                .hasFieldOrPropertyWithValue("reason", "P0002");
    }

    @Test
    void whatOnlyTheServerKnowsToBeWrongIsRefusedWithItsLine() {
        Map.of(
                        "select :zap",
                        "Unknown variable \"zap\"",
                        "select * from nowhere where id = :zip",
                        "does not exist",
                        "select :word::int",
                        "not a value of type integer")
                .forEach((line, cause) -> assertThatThrownBy(() -> bind("s", 1, "select 1;\n" + line, "word=text:3"))
                        .hasMessageContainingAll("s.sql, line 2", cause, "^"));
    }

    @Test
    void aTrialFindsAWriteBehindAReadAndLeavesNothing() {
        session.execute("create table notes (n int)");
        Script script = bind(
                "s",
                1,
                "select 1 as n \\gset\nbegin; set transaction isolation level serializable; insert into notes values (:n); end;");
        assertThatThrownBy(() -> Trial.of(script, session, WritePolicy.READ_ONLY, 1))
                .hasFieldOrPropertyWithValue("reason", "25006");
        assertThat(Trial.of(script, session, WritePolicy.ALLOWED, 1).writes()).isTrue();
        assertThat(Trial.of(bind("s", 1, "select * from notes"), session, WritePolicy.ALLOWED, 1)
                        .writes())
                .isFalse();
        assertThat(session.number("select count(*) from notes")).isZero();
    }
}
