package dev.pgduel.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
    private static final Map<String, String> NO_VARIABLES = Map.of("HOME", "/nowhere");

    @Test
    void readsEveryFormInTheSharedTable() throws IOException {
        Path table = Path.of("../../../shared/connection-strings.tsv");
        assumeTrue(Files.exists(table), "the table of sample connection strings is not beside this checkout");
        List<String> lines = Files.readAllLines(table);
        assertThat(lines).hasSizeGreaterThan(10);
        for (String line : lines.subList(1, lines.size())) {
            String[] row = line.split("\t", -1);
            if (row[6].startsWith("refused")) {
                assertThatThrownBy(() -> Database.parse(row[0], NO_VARIABLES))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageNotContaining("secret")
                        .hasMessageFindingMatch("needs one server|Did you mean \"sslmode\"|is not PostgreSQL");
                continue;
            }
            Database read = Database.parse(row[0], NO_VARIABLES);
            assertThat(List.of(
                            read.host(),
                            "" + read.port(),
                            read.name(),
                            read.user(),
                            read.password().reveal()))
                    .as(row[0])
                    .isEqualTo(List.of(row).subList(1, 6));
            assertThat(read.session())
                    .isEqualTo(row[6].contains("search_path") ? Map.of("search_path", "sales") : Map.of());
            assertThat(read.sslMode())
                    .isEqualTo(row[6].startsWith("sslmode") ? SslMode.parse(row[6].split("[ ,]", -1)[1]) : null);
        }
    }

    @Test
    void variablesFillOnlyWhatTheStringLeavesOut() {
        Database read = Database.parse(
                "postgres://ann@/shop",
                Map.of("PGHOST", "h", "PGPORT", "7", "PGUSER", "other", "PGPASSWORD", "pw", "PGSSLMODE", "disable"));
        assertThat(read.url()).isEqualTo("postgres://ann@h:7/shop?sslmode=disable");
        assertThat(read.password().reveal()).isEqualTo("pw");
    }

    @Test
    void takesTheFirstMatchingLineOfAPrivatePassfile(@TempDir Path home) throws IOException {
        Path file = Files.writeString(
                home.resolve(".pgpass"), "# note\r\nh:1:*:ann:no\r\n*:5432:shop:ann:a\\:b\\\\c\r\n*:*:*:*:later\r\n");
        Map<String, String> variables = Map.of("HOME", home.toString());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(Database.parse("postgres://ann@h/shop", variables).password().reveal())
                .isEqualTo("a:b\\c");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(Database.parse("postgres://ann@h/shop", variables).password().reveal())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://u:hun/ter2@h/d",
                "postgres://u:hunter2%zz@h/d",
                "postgres://u:hunter2/d",
                "u:hunter2@h",
                "host=h password='hunter2"
            })
    void aRefusalNeverQuotesThePassword(String text) {
        assertThatThrownBy(() -> Database.parse(text, NO_VARIABLES))
                .isInstanceOf(BadInputException.class)
                .hasMessageNotContaining("ter2");
    }

    @Property(seed = "1", tries = 200)
    void itsUrlReadsBackWithoutThePassword(
            @ForAll("names") @NotEmpty String user, @ForAll("names") @NotEmpty String value) {
        Database database = new Database(
                "::1", 6432, value, user, new Password("hunter2"), SslMode.PREFER, null, Map.of("search_path", value));
        assertThat(database + " " + database.password()).doesNotContain("hunter2");
        assertThat(Database.parse(database.url(), NO_VARIABLES)).isEqualTo(database.withLogin(user, new Password("")));
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.strings().withChars("ab @:/?&=%+,\\'é").ofMaxLength(8);
    }
}
