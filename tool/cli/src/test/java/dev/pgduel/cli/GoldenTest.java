package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds what the commands print for some small stored runs to the files in
 * {@code src/test/resources/golden}. With {@code -Dgolden.rewrite} it writes those files again.
 */
class GoldenTest {
    private static final Path RUNS = Path.of("src/test/resources/released/runs");
    private static final Path GOLDEN = Path.of("src/test/resources/golden");
    private static final Map<String, String> ENDINGS =
            Map.of("text", ".txt", "markdown", ".md", "csv", ".csv", "json", ".json");

    static Stream<Arguments> outputs() {
        return Stream.of("jmh", "http", "sustain", "diff")
                .flatMap(name -> ENDINGS.keySet().stream().map(format -> Arguments.of(name, format)));
    }

    @ParameterizedTest
    @MethodSource("outputs")
    void aStoredRunIsReportedInEachFormat(String name, String format, @TempDir Path folder) throws IOException {
        InProcess run = name.equals("diff")
                ? InProcess.run(0, "diff --format " + format, RUNS.resolve("jmh"), RUNS.resolve("jmh-uncached"))
                : InProcess.run(0, "report --format " + format, RUNS.resolve(name), "--out", folder);

        assertGolden(name + ENDINGS.get(format), run.out().replace(folder.toString(), "DIR"));
    }

    private static void assertGolden(String name, String actual) throws IOException {
        Path file = GOLDEN.resolve(name);
        if (Boolean.getBoolean("golden.rewrite")) {
            Files.writeString(file, actual);
        }
        assertThat(rounded(actual)).as(name).isEqualTo(rounded(Files.readString(file)));
    }

    /** The last digits of a logarithm, and of a printed double, differ between processors and JDKs. */
    private static String rounded(String text) {
        return Pattern.compile("\\d+\\.\\d{7,}")
                .matcher(text)
                .replaceAll(number -> new BigDecimal(number.group())
                        .round(new MathContext(7))
                        .stripTrailingZeros()
                        .toPlainString());
    }
}
