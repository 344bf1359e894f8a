package dev.pgduel.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
    @Test
    void translatesEitherStyleIntoBoth() {
        assertThat(Sql.parse("select ?, ?").numbered()).isEqualTo("select $1, $2");
        Sql repeated = Sql.parse("select $2, $1, $2;");
        assertThat(repeated.jdbc()).isEqualTo("select ?, ?, ?");
        assertThat(repeated.parameters()).isEqualTo(2);
        assertThat(IntStream.range(0, 3).map(repeated::parameterAt)).containsExactly(1, 0, 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'$1 ?;'",
                "'it''s ?'",
                "E'\\'?'",
                "1 as \"?\"",
                "$$ ? $1 $$",
                "$q$ $$ ? $q$",
                "1 /* ? /* $1 */ ? */",
                "1 -- ?",
                "a$1"
            })
    void leavesQuotedTextAndCommentsAlone(String text) {
        Sql sql = Sql.parse("select " + text);
        assertThat(sql.parameters()).isZero();
        assertThat(sql.jdbc()).isEqualTo("select " + text).isEqualTo(sql.numbered());
    }

    @Test
    void keepsTheJsonbOperator() {
        assertThat(Sql.parse("select doc ? $1").jdbc()).isEqualTo("select doc ?? ?");
        assertThat(Sql.parse("select doc ?? ?").numbered()).isEqualTo("select doc ? $1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "select $2", "select $0", "select 1; select 2"})
    void refusesWhatIsNotOneWholeStatement(String text) {
        assertThatThrownBy(() -> Sql.parse(text)).isInstanceOf(BadInputException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "select 1 for update, true", "with w as (delete from t returning 1) select 1, true", "values (1), true",
        "insert into t values (1) returning id, true", "insert into t select 1, false",
                "with w as (select 1) DELETE from t, false"
    })
    void knowsWhetherRowsComeBack(String text, boolean rows) {
        assertThat(Sql.parse(text).returnsRows()).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
    select '{}'::jsonb ?& array['a']             # select '{}'::jsonb ?& array['a']
    select doc ?| array[?] from t where doc ? ?  # select doc ?| array[$1] from t where doc ? $2
    select (doc -> 'a') ? 'b', doc @? '$.a'      # select (doc -> 'a') ? 'b', doc @? '$.a'
    select ? x, ?|| 'a', ? & 1 limit ? offset ?  # select $1 x, $2|| 'a', $3 & 1 limit $4 offset $5
    select distinct on (a) ? from t where a in (?) and b like ? escape ? # select distinct on (a) $1 from t where a in ($2) and b like $3 escape $4
    """)
    void tellsAJsonOperatorFromAPlaceholder(String text, String numbered) {
        assertThat(Sql.parse(text).numbered()).isEqualTo(numbered);
    }
}
