package dev.pgduel.logimport.traffic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
    private static Shape shape(String sql) {
        return new Templates().of(sql).get(0).shape();
    }

    /** Each letter is the first of a place. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select 1 from t where a = -2 and b in ('x', null) limit 3          | SSSSS
            select a from t group by 1, rollup(2) order by 3, a + 4, f(5)      | FFFSS
            select distinct on (1) a::varchar(10), cast(b as numeric(5, 2))    | FFFF
            select now() - interval '30' day, interval '1 day', date '2026-1-1' | FTT
            select timestamp with time zone '2026-1-1', a at time zone 'UTC'   | TS
            select b'101', x'1f', u&'d', 'a' 'b', mytype 'x'                   | FFFFFF
            select set_config('app.tenant', '7', true), f(1)                   | FSSS
            fetch 10 from c                                                    | F
            """)
    void onlyALiteralThatStandsAloneCanBecomeAParameter(String sql, String places) {
        assertThat(shape(sql).places.stream()
                        .map(place -> place.name().substring(0, 1))
                        .collect(joining()))
                .isEqualTo(places);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select 1                                                    | OWN
            select oid from pg_catalog.pg_type join pg_namespace n on 1 | OWN
            select body from pg_search_documents where id = $1          | WORK
            select 1 from pg_class c join orders o on o.id = c.oid      | WORK
            select $1                                                   | WORK
            SET SESSION search_path TO 'north'                          | SETTING
            select set_config($1, $2, false)                            | SETTING
            set transaction isolation level serializable                | WORK
            ROLLBACK TO SAVEPOINT a                                     | SAVEPOINT
            abort                                                       | ROLLBACK
            """)
    void eachStatementHasItsRole(String sql, Role role) {
        assertThat(shape(sql).role).isEqualTo(role);
    }

    @Test
    void statementsThatDifferInTheNumberOfTheirRowsAreOneFamily() {
        assertThat(shape("insert into t values (1, 'a', now()), (2, $1::text, now())").family)
                .isEqualTo(shape("insert into t values (3, 'b', now())").family)
                .isNotEqualTo(shape("insert into u values (3, 'b', now())").family);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select x'hunter2'",
                "alter role a password hunter2",
                "set app.key = hunter2",
                "select 'hunter2",
                "select 1 /* hunter2 */, $$hunter2$$"
            })
    void whatIsShownHoldsNoValue(String sql) {
        assertThat(shape(sql).shown()).isNotEmpty().doesNotContain("hunter2");
    }
}
