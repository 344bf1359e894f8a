package dev.pgduel.api.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ContenderTest {
    @Test
    void readsEveryPartAndWritesItBack() {
        String text = "old one=pgjdbc@42.2.5,currentSchema=a,b,prepareThreshold=0";
        assertThat(Contender.parse(text))
                .isEqualTo(new Contender(
                        "old one", "pgjdbc", "42.2.5", Map.of("currentSchema", "a,b", "prepareThreshold", "0")))
                .hasToString(text);
        assertThat(Contender.parse("vertx,maxSize=2").label()).isEqualTo("vertx");
    }

    @Test
    void refusesAPasswordWithoutShowingIt() {
        assertThatThrownBy(() -> Contender.parse("pgjdbc,password=hunter2"))
                .hasMessageContaining("PGPASSWORD")
                .hasMessageNotContaining("hunter2");
    }
}
