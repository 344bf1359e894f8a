package dev.pgduel.report.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Report;
import dev.pgduel.results.input.Layout;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Summarises JMH results. One thing tells the contenders apart: a parameter named {@code contender}, else the benchmark,
 * else a parameter. Rows are compared only where their mode and all their other parameters agree.
 */
final class JmhAnalysis {
    private static final String BENCHMARK = "";
    private static final int MOST_CHARTS = 24;

    private final List<JmhRow> rows = new ArrayList<>();
    private final List<Warning> warnings = new ArrayList<>();
    private final boolean methodsDiffer;
    private final boolean oneBenchmark;
    private final List<String> varying;
    private final String dimension;

    private JmhAnalysis(List<Layout> files, @Nullable String baseline) throws IOException {
        for (Layout file : files) {
            warnings.addAll(
                    file.kind() == Layout.Kind.JMH_JSON
                            ? JmhJsonRows.read(file.path(), rows)
                            : JmhCsvRows.read(file, rows));
        }
        List<String> benchmarks =
                rows.stream().map(row -> row.score().benchmark()).distinct().toList();
        methodsDiffer =
                benchmarks.stream().map(name -> lastParts(name, 1)).distinct().count() == benchmarks.size();
        oneBenchmark = benchmarks.stream()
                        .map(name -> name.replaceFirst(":.*", ""))
                        .distinct()
                        .count()
                == 1;
        varying = rows.stream()
                .flatMap(row -> row.score().params().keySet().stream())
                .distinct()
                .filter(name -> !name.equals("threads") && values(name).count() > 1)
                .toList();
        dimension = Stream.of(
                        varying.stream()
                                .filter(name -> values(name).anyMatch(value -> value.equalsIgnoreCase(baseline))),
                        Stream.of("contender")
                                .filter(name -> values(name).findAny().isPresent()),
                        Stream.of(BENCHMARK).filter(name -> !oneBenchmark),
                        varying.stream().filter(name -> values(name).anyMatch(value -> !value.matches("[\\d.]+"))),
                        varying.stream())
                .flatMap(names -> names)
                .findFirst()
                .orElse(BENCHMARK);
    }

    static Analysis of(List<Layout> files, @Nullable String baseline) throws IOException {
        return new JmhAnalysis(files, baseline).analysis(files, baseline);
    }

    private Analysis analysis(List<Layout> files, @Nullable String chosen) {
        Map<List<Object>, Integer> seen = new HashMap<>();
        List<Cell> cells = new ArrayList<>();
        for (JmhRow row : rows) {
            String label = dimension.equals(BENCHMARK)
                    ? name(row)
                    : row.score().params().getOrDefault(dimension, name(row));
            Point point = point(row);
            int repeat = seen.merge(List.of(label, point), 1, Integer::sum);
            cells.add(cell(row, repeat == 1 ? label : label + " (" + repeat + ")", point));
        }
        String wanted = IntStream.range(0, rows.size())
                .filter(i -> chosen != null && ("." + rows.get(i).score().benchmark()).endsWith("." + chosen))
                .mapToObj(i -> cells.get(i).contender())
                .findFirst()
                .orElse(chosen);
        Comparisons.idleSamples(cells, "fork").ifPresent(warnings::add);
        Summary summary = FileReport.compared(
                "jmh-file",
                cells,
                false,
                FileReport.baseline(files, cells, wanted),
                "forks",
                warnings,
                comparison -> comparison);
        if (files.stream().anyMatch(file -> file.kind() == Layout.Kind.JMH_CSV)) {
            summary = summary.with(new Warning(
                    Warning.Kind.TOO_FEW_SAMPLES,
                    "JMH's CSV keeps one score for all forks. Have JMH write JSON (-rf json) for a verdict."));
        }
        return FileReport.of(
                files,
                summary,
                "Each dot is one fork.",
                "",
                List.of(new Report.Section(
                        "Scores",
                        "Whiskers are 95% intervals with forks as the samples. JMH's own error counts every iteration as one, and is too narrow.",
                        false,
                        bars(summary))));
    }

    private Point point(JmhRow row) {
        Map<String, String> params = new TreeMap<>(row.score().params());
        params.remove(dimension);
        int threads = params.getOrDefault("threads", "").matches("\\d{1,6}")
                ? Integer.parseInt(params.remove("threads"))
                : row.threads();
        List<String> parts = new ArrayList<>();
        if (!dimension.equals(BENCHMARK)
                && (!oneBenchmark || row.score().benchmark().contains(":"))) {
            parts.add(name(row));
        }
        params.keySet().retainAll(varying);
        params.forEach((name, value) -> parts.add(name + "=" + value));
        parts.add(row.score().mode());
        return Point.ofThreads(threads).withVariant(String.join(", ", parts));
    }

    private static Cell cell(JmhRow row, String label, Point point) {
        double score = row.score().score();
        List<Cell.Round> rounds = new ArrayList<>();
        for (double sample : row.forks().isEmpty() ? List.of(score) : row.forks()) {
            Double micros = row.micros(sample);
            if (micros == null && row.perSecond(sample) == null) {
                continue;
            }
            if (!(sample > 0 && Double.isFinite(sample))) {
                rounds.add(new Cell.Round(rounds.size() + 1, 0.0, 0.0, Figures.NONE));
            } else {
                rounds.add(new Cell.Round(
                        rounds.size() + 1,
                        row.perSecond(sample),
                        sample,
                        new Figures(
                                null,
                                null,
                                micros == null ? Latency.NONE : Latency.of(micros, null, null, at -> null),
                                new Figures.Cost(row.bytesOfFork(rounds.size()), null, null, null))));
            }
        }
        Latency.Percentiles percentiles = at ->
                Optional.ofNullable(row.percentiles().get(at)).map(row::micros).orElse(null);
        Double mean = row.micros(score);
        Latency latency = mean == null || mean.isNaN()
                ? Latency.NONE
                : Latency.of(mean, percentiles.micros(0), percentiles.micros(100), percentiles);
        Double rate = rounds.isEmpty() || !Double.isFinite(score) ? null : row.perSecond(score);
        Interval perSecond = rate == null ? null : spread(rounds).around(rate);
        return new Cell(
                label,
                point,
                null,
                perSecond,
                new Figures(null, null, latency, new Figures.Cost(row.bytesPerOperation(), null, null, null)),
                row.score(),
                rounds);
    }

    private static Interval spread(List<Cell.Round> rounds) {
        return Interval.ofSamples(rounds.stream()
                .mapToDouble(round -> requireNonNull(round.score()))
                .toArray());
    }

    /** A chart for each set of rows that can be compared, in the file's own unit. */
    private static List<Block> bars(Summary summary) {
        Map<List<Object>, List<Cell>> groups = summary.cells().stream()
                .filter(cell -> !cell.rounds().isEmpty()
                        && Double.isFinite(requireNonNull(cell.score()).score()))
                .collect(groupingBy(
                        cell -> List.of(
                                cell.point(), requireNonNull(cell.score()).unit()),
                        LinkedHashMap::new,
                        toList()));
        List<Block> charts = new ArrayList<>();
        for (List<Cell> group : groups.values().stream().limit(MOST_CHARTS).toList()) {
            List<Cell> cells = group.stream().limit(MOST_CHARTS * 2).toList();
            Cell first = cells.get(0);
            List<Chart.Series> series = IntStream.range(0, cells.size())
                    .mapToObj(i -> new Chart.Series(
                            cells.get(i).contender(),
                            summary.colour(cells.get(i).contender()),
                            List.of(new Chart.Mark(
                                    i,
                                    spread(cells.get(i).rounds())
                                            .around(requireNonNull(cells.get(i).score())
                                                    .score()))),
                            List.of()))
                    .toList();
            charts.add(new Chart(
                    "score-" + (charts.size() + 1),
                    first.point().conditions() + ", " + Numbers.count(requireNonNull(first.threads()), "thread"),
                    Chart.Kind.BAR,
                    Chart.Axis.of("", cells.stream().map(Cell::contender).toList()),
                    Chart.Axis.linear(requireNonNull(first.score()).unit()
                            + (first.perSecond() == null ? " (less is faster)" : " (more is faster)")),
                    series));
        }
        return charts;
    }

    private Stream<String> values(String param) {
        return rows.stream()
                .map(row -> row.score().params().get(param))
                .filter(Objects::nonNull)
                .distinct();
    }

    private String name(JmhRow row) {
        return lastParts(row.score().benchmark(), methodsDiffer ? 1 : 2);
    }

    /** A benchmark's name without its package. The figure after a colon may hold dots of its own. */
    private static String lastParts(String benchmark, int count) {
        String[] nameAndFigure = benchmark.split(":", 2);
        List<String> parts = List.of(nameAndFigure[0].split("\\.", -1));
        return String.join(".", parts.subList(Math.max(0, parts.size() - count), parts.size()))
                + (nameAndFigure.length > 1 ? ":" + nameAndFigure[1] : "");
    }
}
