package dev.pgduel.harness.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ContenderSpecTest {
    @Test
    void readsEveryPartAndWritesItBack() {
        String text = "old one=pgjdbc@42.2.5,currentSchema=a,b,prepareThreshold=0";
        assertThat(ContenderSpec.parse(text))
                .isEqualTo(new ContenderSpec(
                        "old one", "pgjdbc", "42.2.5", Map.of("currentSchema", "a,b", "prepareThreshold", "0")))
                .hasToString(text);
        assertThat(ContenderSpec.parse("vertx,maxSize=2").label()).isEqualTo("vertx");
    }

    @Test
    void refusesAPasswordWithoutShowingIt() {
        assertThatThrownBy(() -> ContenderSpec.parse("pgjdbc,password=hunter2"))
                .hasMessageContaining("PGPASSWORD")
                .hasMessageNotContaining("hunter2");
    }
}
