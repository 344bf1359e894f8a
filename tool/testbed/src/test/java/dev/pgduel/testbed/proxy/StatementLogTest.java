package dev.pgduel.testbed.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementLogTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "select a1 from t2 where b = 'it''s' and c = 4111.5e3|select a1 from t2 where b = ? and c = ?",
                "select E'a\\'b', $x$secret$x$, $$secret$$, $12|select ?, ?, ?, ?",
                "select /* user 'ann' */ \"col 1\" -- secret|select \"col ?\"",
                "select x'ff', U&'secret', 0xFF|select x?, U&?, ?",
                "select 'cut off|select"
            })
    void noLiteralAndNoCommentIsKept(String sql, String kept) {
        assertThat(StatementLog.withoutLiterals(sql)).isEqualTo(kept);
    }
}
