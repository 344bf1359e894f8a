package dev.pgduel.workload.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptParserTest {
    private static ParsedScript parse(String text) {
        ParsedScript script = ScriptParser.parse("s", 1, new SqlSource("s.sql", text), new ArrayList<>());
        SqlSource.refuse(script.problems());
        return script;
    }

    private static Object value(String expression) {
        ParsedScript.Ready set = (ParsedScript.Ready)
                parse("\\SET x " + expression + "\nselect 1").commands().get(0);
        return ((Script.Assign) set.step()).expression().value(new Object[] {7L}, new SplittableRandom(1));
    }

    @Test
    void variablesAreBoundAndCastsStringsAndCommentsAreLeftAlone() {
        ParsedScript.Statement statement =
                (ParsedScript.Statement) parse("""
        -- :first
        select :a::int, ':b;', "c:d", $$:e;$$, /* :f; */ doc ? 'g', a[1:2] -- :h
        limit:a \\gset p_
        """).commands().get(0);
        assertThat(Sql.parse(statement.sql()).numbered())
                .isEqualTo("select $1::int, ':b;', \"c:d\", $$:e;$$, /* :f; */ doc ? 'g', a[1:2] -- :h\nlimit $2");
        assertThat(statement.uses()).extracting(ParsedScript.Use::name).containsExactly("a", "a");
        assertThat(statement.storing().prefix()).isEqualTo("p_");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
      1 + 2 * 3                     | 7
      (1 + 2) * -3                  | -9
      10 - 3 - 2                    | 5
      -7 / 2                        | -3
      -7 % 3                        | -1
      :client_id * 2 -- a comment   | 14
      random_zipfian(4, 4, 1.5)     | 4
            5 --3                         | 8
            -9223372036854775808          | -9223372036854775808
      """)
    void arithmeticFollowsPgbench(String expression, long expected) {
        assertThat(value(expression)).isEqualTo(expected);
    }

    @Test
    void aLineIsContinuedByABackslashAndAnImpossibleValueHasItsSqlstate() {
        assertThat(value("1 + \\\n 2")).isEqualTo(3L);
        Map.of("1 / 0", "22012", "9223372036854775807 + 1", "22003", "random(2, 1)", "22023")
                .forEach((expression, state) ->
                        assertThatThrownBy(() -> value(expression)).hasFieldOrPropertyWithValue("reason", state));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
      \\shell id                          | 0  | runs no programs
            \\setshell x id                     | 0  | runs no programs
            select * from part_:client_id;      | 19 | takes none in a name
            \\set x random(1 2)                 | 16 | belongs here
      select 'open                        | 7  | never closed
      select :'x'                         | 7  | needs no quotes
      select $1                           | 7  | :name
      begin; select 1;                    | 0  | never committed
      begin; begin; commit;               | 7  | already open
            commit;                             | 0  | nothing to commit
            \\endif                             | 0  | \\if
            set work_mem = '1GB';               | 0  | SET LOCAL
      begin; SET TRANSACTION READ WRITE; end; | 7  | read-only guard
      """)
    void anythingElseIsRefusedWithItsLineAndACaret(String line, int column, String cause) {
        assertThatThrownBy(() -> parse("select 1;\n" + line + "\n"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("s.sql, line 2: ")
                .hasMessageContaining(cause)
                .hasMessageEndingWith("\n  " + line + "\n  " + " ".repeat(column) + "^");
    }

    @Test
    void sizeAndNestingHaveLimitsAndAPasswordIsNeverStored() {
        assertThatThrownBy(() -> value("(".repeat(100_000))).hasMessageContaining("limit of 300 terms");
        assertThatThrownBy(() -> parse("select 1;".repeat(1_001))).hasMessageContaining("limit of 1,000 statements");
        assertThat(parse("select 1;".repeat(1_000)).commands()).hasSize(1_000);
        assertThatThrownBy(() -> parse("alter role a password 'hunter2'"))
                .hasMessageContaining("sets a password")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void noStatementCanMakePgbenchRunACommand() {
        assertThat(PgbenchScripts.ofStatement(
                        WorkloadSpec.Scripts.ofStatement("select '\n\\shell id\n'", List.of(), List.of())
                                .scripts()
                                .get(0)))
                .isEmpty();
        assertThat(PgbenchScripts.ofStatement(WorkloadSpec.Scripts.ofStatement(
                                        "select $1::int",
                                        List.of(Generator.parse("int:1..5")),
                                        List.of(ValueType.INTEGER))
                                .scripts()
                                .get(0))
                        .orElseThrow()
                        .scripts()
                        .get(0)
                        .text())
                .isEqualTo("\\set p1 random(1, 5)\nselect :p1::int\n;\n");
    }

    @Test
    void pgbenchGetsNoEmptyStatementToSend() {
        Map.of(
                        "select 1; -- done",
                        "select 1; -- done\n",
                        "select ';' -- done",
                        "select ';' -- done\n;\n",
                        "begin; select 1; end;",
                        "begin; select 1; end;",
                        "select 1 as a \\gset",
                        "select 1 as a \\gset")
                .forEach((script, given) -> assertThat(PgbenchScripts.of(List.of(parse(script)), Variables.NONE)
                                .orElseThrow()
                                .scripts()
                                .get(0)
                                .text())
                        .isEqualTo(given));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        begin read write; select 1; commit;                                           | read-only guard
        start transaction isolation level serializable, read write; select 1; end;    | read-only guard
        begin; set /* a */ transaction read write; select 1; commit;                  | read-only guard
        select set_config('default_transaction_read_only', 'off', false);             | read-only guard
        select pg_advisory_lock(1)::text; select 1; select pg_advisory_unlock(1);     | may get different connections
        insert into t default values; select currval('t_id_seq');                     | may get different connections
        """)
    void whatWouldLiftTheGuardOrDependOnAConnectionIsRefused(String script, String cause) {
        assertThatThrownBy(() -> parse(script)).hasMessageContaining(cause);
    }
}
