package dev.pgduel.results.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.report.read.MadeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueRowsTest {
    private static List<List<String>> read(String text, int columns) {
        return ValueRows.read(MadeFiles.write(text.getBytes(UTF_8)), columns).stream()
                .map(ValueRows.Row::values)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,\"a, b\"\n2,\n",
                "\uFEFFid;name\r\n1;a, b\r\n\r\n2;",
                "Customers\nid\tname\n1\ta, b\n2\t\n"
            })
    void aFileAsPeopleSaveItGivesTheSameRows(String text) {
        assertThat(read(text, 2)).containsExactly(List.of("1", "a, b"), Arrays.asList("2", null));
    }

    @Test
    void aRowOfAnotherWidthIsRefusedWithItsLine() {
        assertThatThrownBy(() -> read("id,name\n1,a\n2,b,c\n", 2)).hasMessageContaining("line 3: it has 3 columns");
    }

    @Test
    void aHeaderWithAllTheNamesGivesEachItsOwnColumn() throws IOException {
        Path file = MadeFiles.write("Price,sku\n5,17\n,18\n".getBytes(UTF_8));

        assertThat(ValueRows.read(file, List.of("sku", "price")))
                .containsExactly(List.of("17", "5"), Arrays.asList("18", null));
        assertThat(ValueRows.read(file, List.of("sku", "cost")).get(0)).containsExactly("5", "17");
    }

    @Test
    void aRowOfTotalsOrUnitsIsRefusedWithItsLineUnlessItIsQuoted() {
        assertThatThrownBy(() -> read("sku,price\na,1\nb,2\nTotal,3\n", 2))
                .hasMessageContaining("line 4: this looks like a row of totals");
        assertThatThrownBy(() -> read("sku,price\n,EUR\na,1\nb,2\n", 2))
                .hasMessageContaining("line 2: this looks like a row of units");
        assertThat(read("sku,price\nx,\"EUR\"\na,1\n\"Total\",3\n", 2)).hasSize(3);
    }
}
