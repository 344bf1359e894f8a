package dev.pgduel.logimport.script;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EqualitiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            update t set a = ? where id = ? and v = ? returning a          | {id=1, v=2}
            delete from t where (t."Id" = ? and (v = ?::int)) and x > ?    | {Id=0, v=1}
            delete from t where id = ? and (a = ? or b = ?)                | {id=0}
            delete from t where id = ? or a = ?                            | {}
            delete from t where a between ? and id = ?                     | {}
            delete from t where (id = ? and a = ?) = false                 | {}
            delete from t where not (id = ?)                               | {}
            delete from t where id = ? + 1 and a >= ?                      | {}
            delete from t where a in (select a from u where id = ?)        | {}
            update t set a = ? from u where u.id = ?                       | {}
            select * from t where id = ?                                   | {}
            """)
    void onlyAnEqualityThatMustHoldCounts(String sql, String marks) {
        assertThat(Equalities.of(sql.replace("?", DraftStep.MARK))).hasToString(marks);
    }
}
