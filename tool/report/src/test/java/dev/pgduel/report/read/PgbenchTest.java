package dev.pgduel.report.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.document.Chart;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Latency;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures are logs of the real pgbench, each beside what it printed itself. */
class PgbenchTest {
    private static final Path LOGS = Path.of("src/test/resources/pgbench");

    @ParameterizedTest
    @ValueSource(strings = {"each-transaction", "fifteen-columns", "six-columns"})
    void aLogAgreesWithWhatPgbenchPrinted(String name) throws IOException {
        String printed = Files.readString(LOGS.resolve(name + ".txt"));
        Analysis analysis = new Sources(null, false).read(List.of(LOGS.resolve(name)));
        List<Cell> cells = analysis.summary().cells();
        assertThat(cells).extracting(Cell::contender).containsExactly("job 0", "job 1", "Total");
        Cell total = cells.get(2);
        // An aggregated log lacks its last, unfinished interval.
        double slack = name.equals("each-transaction") ? 1 : 15;
        assertThat(total.perSecond().estimate()).isCloseTo(figure(printed, "tps = "), withinPercentage(2));
        // pgbench derives its average from the rate, so it includes the time that one client waited for the other to
        // end.
        assertThat(total.figures().latency().meanMicros() / 1e3)
                .isCloseTo(figure(printed, "latency average = "), withinPercentage(5));
        assertThat((double) total.figures().calls())
                .isCloseTo(figure(printed, "actually processed: "), withinPercentage(slack - 1));
        Chart chart = analysis.report().charts().get(0);
        assertThat(chart.kind()).isEqualTo(Chart.Kind.STACK);
        assertThat(chart.series()).extracting(Chart.Series::label).containsExactly("job 0", "job 1");
    }

    @Test
    void anIntervalsCountBecomesARate() {
        Analysis analysis = MadeFiles.read(
                "1700000000 50 9000 1 100 300 0 0 0 0 1 0 0 2 3\n1700000005 150 11000 1 50 200 0 0 0 0 0 0 0 0 0\n");
        Cell total = analysis.summary().cells().get(1);
        assertThat(total.perSecond().estimate())
                .as("the first interval is partial")
                .isEqualTo(30);
        assertThat(total.figures().errors()).isEqualTo(6);
        assertThat(total.figures().latency()).isEqualTo(new Latency(100.0, 50.0, null, null, null, null, null, 300.0));
        assertThat(analysis.report().charts().get(0).series().get(0).marks())
                .containsExactly(Chart.Mark.at(0, 10), Chart.Mark.at(5, 30));
    }

    private static double figure(String printed, String before) {
        Matcher figure = Pattern.compile(before + "([\\d.]+)").matcher(printed);
        assertThat(figure.find()).isTrue();
        return Double.parseDouble(figure.group(1));
    }
}
