package dev.pgduel.report.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.document.Chart;
import dev.pgduel.results.summary.Summary;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartsTest {
    /** In this run, pgjdbc made enough calls for a p95, and r2dbc only for a median. */
    @Test
    void noLineCrossesAPercentileThatWasLeftOut() {
        Summary summary =
                Analysis.of(Path.of("../../results/published/batches"), null).summary();
        Chart chart = new Charts(summary).latency(summary.cells().get(0).point());

        assertThat(lines(chart, "pgjdbc")).containsExactly(List.of("50", "90", "95"), List.of("max"));
        assertThat(lines(chart, "r2dbc")).containsExactly(List.of("50"), List.of("max"));
    }

    private static List<List<String>> lines(Chart chart, String contender) {
        return chart.series().stream()
                .filter(series -> series.label().equals(contender))
                .map(series -> series.marks().stream()
                        .map(mark -> chart.x().categories().get((int) mark.x()))
                        .toList())
                .toList();
    }
}
