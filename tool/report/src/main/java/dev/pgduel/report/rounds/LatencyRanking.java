package dev.pgduel.report.rounds;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.report.comparison.RatioText;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.ErrorCause;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks contenders by a percentile of their latency at a fixed rate, where all that keep up have the same rate. */
record LatencyRanking(StoredRun run, Summary summary) implements Ranking {
    @Override
    public String title() {
        return isAlone() ? "Latency and CPU" : "Lowest " + summary.rankedBy();
    }

    @Override
    public List<Point> points() {
        return summary.cells().stream()
                .map(Cell::point)
                .distinct()
                .sorted(Point.ORDER)
                .toList();
    }

    /** The metrics that get a figure and a ratio. */
    private List<Metric> compared() {
        return Stream.of(summary.rankedBy(), Metric.P50, Metric.CPU).distinct().toList();
    }

    /** A lone contender has no ratios. */
    private int columnsOfMetric() {
        return isAlone() ? 1 : 2;
    }

    private boolean isAlone() {
        return summary.labels().size() == 1;
    }

    /** The percentiles above the one that ranks. They get a figure alone. */
    private List<Metric> higher() {
        return Stream.of(Metric.P95, Metric.P99)
                .filter(metric -> metric.compareTo(summary.rankedBy()) > 0)
                .toList();
    }

    @Override
    public List<Table.Heading> headings() {
        return Stream.concat(
                        compared().stream()
                                .flatMap(metric -> Stream.of(
                                                new Table.Heading(
                                                        metric == Metric.CPU ? "CPU/call" : metric.toString(), true),
                                                new Table.Heading("ratio", false))
                                        .limit(columnsOfMetric())),
                        higher().stream().map(metric -> new Table.Heading(metric.toString(), true)))
                .toList();
    }

    @Override
    public List<String> findings() {
        List<String> findings = new ArrayList<>();
        for (Point point : points().size() > 3 ? List.<Point>of() : points()) {
            List<List<String>> places = places(point);
            if (places.stream().mapToInt(List::size).sum() > 1
                    && summary.cells().stream().noneMatch(cell -> cell.point().equals(point) && dropped(cell) > 0)) {
                findings.add(
                        (points().size() > 1 ? "With " + point.conditions() + ", " : "") + first(places.get(0), point));
            }
        }
        if (!higher().isEmpty()) {
            findings.add(whyNotHigher(higher().get(0)));
        }
        return findings;
    }

    private String first(List<String> tied, Point point) {
        if (tied.size() == 1) {
            return tied.get(0) + " has the lowest " + summary.rankedBy() + ".";
        }
        List<Cell> byCpu = tied.stream()
                .flatMap(label -> cell(label, point).stream())
                .sorted(Comparator.comparingDouble(LatencyRanking::cpuMicros))
                .toList();
        Cell most = byCpu.get(byCpu.size() - 1);
        boolean differ = Stream.of(byCpu.get(0), most)
                .flatMap(cell -> summary.cost(cell.contender(), point, Metric.CPU).stream())
                .anyMatch(cpu -> cpu.verdict().differs());
        return Numbers.list(tied) + " were not told apart by their " + summary.rankedBy() + "."
                + (differ
                        ? " " + most.contender() + " takes "
                                + RatioText.times(cpuMicros(most) / cpuMicros(byCpu.get(0))) + " the CPU of "
                                + byCpu.get(0).contender() + "."
                        : "");
    }

    private String whyNotHigher(Metric percentile) {
        return "The ranking is by the " + summary.rankedBy()
                + (summary.cells().stream().anyMatch(cell -> cell.mean(percentile) == null)
                        ? ", because a round has no " + percentile + "."
                        : ", because this machine's stalls own the " + percentile + ": two copies of "
                                + run.manifest().baseline() + " do not agree on it.");
    }

    private static double cpuMicros(Cell cell) {
        return requireNonNullElse(cell.mean(Metric.CPU), 0.0);
    }

    private Optional<Cell> cell(String contender, Point point) {
        return summary.cells().stream()
                .filter(cell ->
                        cell.contender().equals(contender) && cell.point().equals(point))
                .findFirst();
    }

    /** The groups that were not told apart, each in the order of the line-up. */
    private List<List<String>> places(Point point) {
        return summary.places().stream()
                .filter(place -> place.point().equals(point))
                .map(place -> summary.labels().stream()
                        .filter(label ->
                                label.equals(place.leader()) || place.tiedWith().contains(label))
                        .toList())
                .toList();
    }

    @Override
    public List<String> notes(List<List<Standing>> columns) {
        return List.of("Each figure is the geometric mean of the rounds"
                + (isAlone()
                        ? "."
                        : ", and ratios are to " + summary.baseline() + ". The control is a second copy of "
                                + run.manifest().baseline() + ", and shows the noise."));
    }

    @Override
    public Stream<Integer> moreRounds(Set<String> rivals) {
        return summary.costs().stream()
                .filter(each -> each.metric() == summary.rankedBy()
                        && each.threads() != null
                        && rivals.contains(each.contender()))
                .flatMap(each -> Stream.ofNullable(each.moreRounds()));
    }

    @Override
    public String latencyNote() {
        return run.manifest().timedByJmeter()
                ? "The load was a fixed rate, and JMeter times a request from when it is sent."
                : "The load was a fixed rate, and latency counts from each call's intended start.";
    }

    @Override
    public Optional<Standing> of(Manifest.Entry entry, Point point) {
        return cell(entry.label(), point).map(this::of);
    }

    private long dropped(Cell cell) {
        List<Turn> turns = run.turns().stream()
                .filter(turn -> turn.contender().equals(cell.contender())
                        && turn.point().equals(cell.point()))
                .toList();
        return ErrorCause.count(turns, ErrorCause::isDropped).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private Standing of(Cell cell) {
        long dropped = dropped(cell);

        List<List<String>> places = places(cell.point());
        int place = IntStream.range(0, places.size())
                .filter(i -> places.get(i).contains(cell.contender()))
                .findFirst()
                .orElse(places.size());
        List<String> remarks = Stream.of(
                        place < places.size() && places.get(place).size() > 1 ? summary.rankedBy() + " tied" : "",
                        cell.mean(summary.rankedBy()) == null ? "no " + summary.rankedBy() : "",
                        dropped == 0 ? "" : Numbers.count(dropped, "call") + " dropped")
                .filter(remark -> !remark.isEmpty())
                .toList();
        Function<Metric, String> time = metric ->
                Optional.ofNullable(cell.mean(metric)).map(Numbers::time).orElse("-");
        List<String> figures = Stream.concat(
                        compared().stream()
                                .flatMap(metric -> Stream.of(
                                                time.apply(metric),
                                                Standing.cost(summary, cell.contender(), cell.point(), metric))
                                        .limit(columnsOfMetric())),
                        higher().stream().map(time))
                .toList();
        String ratio = cell.contender().equals(summary.baseline()) ? "" : ", " + figures.get(1);
        // Within a tie, less CPU comes first. A call that was dropped has no latency, so whoever dropped some ranks
        // below all who dropped none.
        return new Standing(
                cell.contender(),
                place + cpuMicros(cell) / 1e9 + (dropped > 0 ? 1e3 : 0),
                figures,
                figures.get(0) + ratio + (dropped == 0 ? "" : " (" + Numbers.orDash(dropped) + " dropped)"),
                remarks);
    }
}
