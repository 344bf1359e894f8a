package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SQL that services run, on the five main stacks. */
class RealSqlIT {
    private static final List<String> STACKS = List.of("pgjdbc", "r2dbc", "vertx", "spring-jdbc", "spring-r2dbc");

    private static final String SCHEMA = """
        create table notes (who text default current_setting('app.who', true), script text, note text);
        create procedure note(k int) language sql as $$ insert into notes (script, note) values ('call', k) $$;
        create type mood as enum ('calm', 'tense');
        create domain price as numeric(8, 2) check (value > 0);
        create table typed (ids int[], mood mood, moods mood[], doc jsonb, plain json, bytes bytea, amount numeric, amounts numeric[], span interval, at time, price price, net inet);
        insert into typed values ('{1,NULL,3}', 'tense', '{calm}', '{"a": [1, "x"]}', '[]', '\\x00ff', 1.50, '{1.5,2}', '1 mon 2 days 03:04:05', '12:30:01.5', 9.99, '10.0.0.1');
        """;

    /** Each leaves the same set of rows, however often it runs. */
    private static final Map<String, String> SCRIPTS = Map.ofEntries(
            Map.entry(
                    "branch",
                    "\\set x case when 1.5 > 1 and not false then 5 --3 end\n\\if :x < 0\nselect 1 / 0;\n\\elif :x = 8\nNOTE(:x::int);\n\\else\nselect 1 / 0;\n\\endif"),
            Map.entry("least", "\\set a -9223372036854775808\nNOTE(cast(:a as bigint));"),
            Map.entry(
                    "read-only",
                    "begin isolation level repeatable read, read only;\nselect current_setting('transaction_isolation') || current_setting('transaction_read_only') as mode \\gset\ncommit;\nNOTE(:mode::text);"),
            Map.entry("rollback", "start transaction;\nNOTE('lost');\n\\sleep 1 ms\nrollback;\nNOTE('kept');"),
            Map.entry(
                    "savepoint",
                    "begin; lock table notes in row exclusive mode; NOTE('kept'); savepoint a; NOTE('lost'); rollback to a; commit;"),
            Map.entry("call", "\\set k 4\ncall note(:k);"),
            Map.entry(
                    "cursor",
                    "begin; declare c cursor for select generate_series(1, 10) as n; fetch 5 from c; fetch 1 from c \\gset\nclose c; NOTE(:n::int); commit;"),
            Map.entry("set-local", "begin; set local app.tenant = '7'; NOTE(current_setting('app.tenant')); commit;"),
            Map.entry(
                    "temporary",
                    "begin; create temp table t (x int) on commit drop; insert into t values (3); NOTE((select x from t)); commit;"),
            Map.entry(
                    "untyped",
                    "\\set k 2\nNOTE(jsonb_build_object('k', :k) ->> 'k'); NOTE(case :k when 1 then 'odd' else 'even' end);"),
            Map.entry(
                    "pipeline",
                    "\\set a 1\n\\set b 2\nbegin;\n\\startpipeline\nNOTE(:a::int);\nNOTE(:b::int);\nselect 1;\n\\endpipeline\ncommit;"),
            Map.entry(
                    "joined",
                    "select 1 as a \\; select 2 as b where false \\; select 3 as c \\aset\nNOTE(:a::int + :c::int);"),
            Map.entry("types", """
        select * from typed \\gset
        NOTE((select count(*) from typed where 3 = any(:ids) and ids = :ids and mood = :mood and moods = :moods and doc = :doc and bytes = :bytes and amount = :amount
            and amounts = :amounts and span = :span and at = :at and price = :price and json_array_length(:plain) = 0));"""));

    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void everyStackLeavesTheRowsThatPgbenchLeaves() throws Exception {
        Optional<Pgbench> pgbench = Pgbench.find(Optional.empty());
        assumeTrue(pgbench.isPresent(), "pgbench is not installed");
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute(SCHEMA);
            StringBuilder command = new StringBuilder("explain --allow-writes --db " + InProcess.url(database));
            for (Map.Entry<String, String> script : SCRIPTS.entrySet()) {
                Path file = Files.writeString(
                        folder.resolve(script.getKey() + ".sql"),
                        script.getValue()
                                        .replace(
                                                "NOTE(",
                                                "insert into notes (script, note) values ('" + script.getKey() + "', ")
                                + "\n");
                // Only its extended mode takes a pipeline or a stored text, and only its simple mode the rest.
                String mode = script.getKey().matches("pipeline|types|read-only") ? "extended" : "simple";
                Programs.Exit reference = Programs.run(
                        pgbench.get().command(database, List.of("-n", "-t", "1", "-M", mode, "-f", file.toString())),
                        "",
                        Duration.ofMinutes(1));
                assertThat(reference.status()).as(reference.output()).isZero();
                command.append(" --script ").append(file);
            }
            String rows = "select distinct script || ': ' || note from notes where coalesce(who, '') = ? order by 1";
            List<String> expected = session.query(rows, "");
            STACKS.forEach(stack ->
                    command.append(" --contender %s=%s,options=app.who=%s".formatted(stack + "-told", stack, stack)));

            JsonNode explained =
                    InProcess.run(folder, 0, command + " --format json").json();

            assertThat(explained
                            .get("explanations")
                            .valueStream()
                            .filter(each -> each.get("contender").asText().equals("vertx-told"))
                            .flatMap(each -> each.findParents("name").stream()))
                    .as(
                            "Vert.x sends the options of a transaction apart, and they are not a statement that is parsed again")
                    .filteredOn(script -> script.get("name").asText().equals("read-only"))
                    .singleElement()
                    .matches(script -> script.get("parses").asDouble() == 0);

            assertThat(expected)
                    .contains("types: 1", "branch: 8", "read-only: repeatable readon")
                    .hasSize(15);
            assertThat(STACKS)
                    .allSatisfy(stack -> assertThat(session.query(rows, stack)).isEqualTo(expected));
        }
    }

    @Test
    @Tag("slow")
    void allGetTheSameRowsForValuesOfEveryTypeThatAreWrittenAsText() throws Exception {
        Files.writeString(folder.resolve("setup.sql"), SCHEMA);
        Files.writeString(
                folder.resolve("values.csv"),
                "ids,mood,doc,bytes,amount,span,at,price,net\n\"{1,3}\",tense,\"{\"\"a\"\": [1]}\",\\x00ff,1.50,1 mon 2 days 03:04:05,12:30:01.5,9.99,10.0.0.1\n");
        Files.writeString(
                folder.resolve("read.sql"),
                "select * from typed where 3 = any(:ids) and mood = :mood and doc @> :doc and bytes = :bytes and amount = :amount and span = :span and at = :at and price = :price and net = :net \\gset got_");
        Files.writeString(
                folder.resolve("scenario.yaml"),
                "setup: '@setup.sql'\nscript: read.sql\nparam: ['ids,mood,doc,bytes,amount,span,at,price,net=csv:values.csv']\ncontender: "
                        + STACKS);

        InProcess run = InProcess.run(folder, 0, "explain --scenario ./scenario.yaml");

        assertThat(run.err() + run.out()).contains("every contender gets the same rows.");
    }

    @Test
    @Tag("slow")
    void noTwoCallsOfARunShareANumberOfASequenceAndABatchIsOneCall() throws Exception {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute("create table keys (k bigint primary key)");

            InProcess run = InProcess.run(
                    folder,
                    0,
                    "jmh --rounds 2 --turns 1 --turn 100ms --threads 2 --contender vertx --allow-writes --batch 7 --param sequence:1000 --format json"
                            + Pgduel.UNWARMED + " --db " + InProcess.url(database) + " --sql",
                    "insert into keys values ($1)");

            assertThat(run.json().get("cells").findValuesAsText("errors")).containsOnly("0");
            assertThat(session.number("select min(k) from keys")).isGreaterThanOrEqualTo(1000);
            assertThat(session.number("select count(*) from keys") % 7).isZero();
        }
    }

    @Test
    void aCallerKeepsItsVariablesAndANameInAStringIsWarnedOf() throws Exception {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute("create table counted (n int, name text)");
            Files.writeString(
                    folder.resolve("count.sql"), "\\set i :i + 1\ninsert into counted values (:i, 'user_:i');");

            InProcess run = InProcess.run(
                    folder,
                    0,
                    "explain --contender pgjdbc --allow-writes --define i=0 --script ./count.sql --db "
                            + InProcess.url(database));

            assertThat(session.number("select count(distinct n) from counted")).isGreaterThan(1);
            assertThat(run.out()).contains("inside a string");
        }
    }
}
