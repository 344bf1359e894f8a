package dev.pgduel.report.read;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Chart;
import dev.pgduel.results.input.Layout;
import dev.pgduel.results.input.PgbenchLog;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Summarises pgbench logs. pgbench names them {@code prefix.pid} and {@code prefix.pid.job}, and each pid is a round. */
final class PgbenchAnalysis {
    private static final Pattern NAME = Pattern.compile("(.*?\\.\\d+)(?:\\.(\\d{1,4}))?(?:\\.gz)?");

    private static final int MOST_CHARTS = 12;

    private PgbenchAnalysis() {}

    static Analysis of(List<Layout> files) throws IOException {
        Map<String, SortedMap<Integer, PgbenchLog>> runs = new LinkedHashMap<>();
        List<Warning> warnings = new ArrayList<>();
        long seconds = 0;
        for (Layout file : files) {
            Matcher name = NAME.matcher(String.valueOf(file.path().getFileName()));
            boolean named = name.matches();
            SortedMap<Integer, PgbenchLog> jobs = runs.computeIfAbsent(
                    named ? file.path().resolveSibling(name.group(1)).toString() : "", absent -> new TreeMap<>());
            int job = named ? Integer.parseInt(requireNonNullElse(name.group(2), "0")) : jobs.size();
            PgbenchLog log = new PgbenchLog(file);
            if (jobs.put(job, log) != null) {
                throw new UnusableFileException(
                        file.path() + " is a second log of job " + job + " in one run. Name only one of them.");
            }
            warnings.addAll(log.warnings);
            seconds += log.counts.size();
            if (seconds > PgbenchLog.MOST_INTERVALS) {
                throw new UnusableFileException(
                        "Together the logs are past the limit of " + Numbers.plain(PgbenchLog.MOST_INTERVALS)
                                + " seconds. Name fewer, or use a longer --aggregate-interval.");
            }
        }
        List<Integer> jobs = runs.values().stream()
                .flatMap(run -> run.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        List<Cell> cells = new ArrayList<>();
        jobs.forEach(job -> cells.add(cell(
                "job " + job,
                runs.values().stream()
                        .map(run -> run.get(job))
                        .filter(Objects::nonNull)
                        .toList())));
        cells.add(cell(
                JtlAnalysis.TOTAL,
                runs.values().stream().map(run -> PgbenchLog.sum(run.values())).toList()));
        Comparisons.idleSamples(cells, "run").ifPresent(warnings::add);
        Summary summary = Summary.of("pgbench-log", null, cells, List.of(), warnings);

        List<Block> charts = new ArrayList<>();
        for (SortedMap<Integer, PgbenchLog> run :
                runs.values().stream().limit(MOST_CHARTS).toList()) {
            Timeline timeline = new Timeline(run.values().stream()
                    .mapToLong(log -> log.intervalSeconds)
                    .max()
                    .orElseThrow());
            run.forEach((job, log) -> log.counts.forEach((second, count) -> timeline.add("job " + job, second, count)));
            String round = runs.size() == 1 ? "" : "-" + (charts.size() + 1);
            charts.add(timeline.chart(
                    "tps" + round,
                    "TPS over time, stacked by job" + round.replace("-", ", round "),
                    "transactions a second",
                    Chart.Kind.STACK,
                    summary::colour));
        }
        return FileReport.ofLog(
                files,
                summary,
                "transaction",
                "Errors are failed and skipped transactions. An aggregated log has no percentiles, has failures only with --failures-detailed, and gives its rate without the first, partial interval.",
                charts);
    }

    private static Cell cell(String label, List<PgbenchLog> rounds) {
        return Cell.ofRounds(
                label,
                Point.NONE,
                null,
                PgbenchLog.sum(rounds).figures(),
                IntStream.range(0, rounds.size())
                        .mapToObj(i -> new Cell.Round(
                                i + 1,
                                rounds.get(i).perSecond(),
                                null,
                                rounds.get(i).figures()))
                        .toList());
    }
}
