package dev.pgduel.report.document;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.ErrorCause;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks contenders by their p99 at a fixed rate, where all that keep up have the same rate. */
record LatencyStandings(StoredRun run, Summary summary) implements Standings {
    @Override
    public String title() {
        return "Lowest p99";
    }

    @Override
    public List<Point> points() {
        return summary.cells().stream()
                .map(Cell::point)
                .distinct()
                .sorted(Point.ORDER)
                .toList();
    }

    @Override
    public List<Table.Heading> headings() {
        return List.of(
                new Table.Heading("p99", true),
                new Table.Heading("p99 ratio", false),
                new Table.Heading("p50 ratio", false),
                new Table.Heading("CPU/call", true),
                new Table.Heading("CPU ratio", false));
    }

    @Override
    public List<String> findings() {
        return points().stream()
                .filter(point ->
                        summary.cells().stream().noneMatch(cell -> cell.point().equals(point) && dropped(cell) > 0))
                .flatMap(point -> places(point).stream()
                        .limit(1)
                        .map(first -> (points().size() > 1 ? "With " + point.conditions() + ", " : "")
                                + (first.size() == 1
                                        ? first.get(0) + " has the lowest p99."
                                        : Numbers.list(first) + " tie for the lowest p99: they were not told apart.")))
                .limit(points().size() > 3 ? 0 : 3)
                .toList();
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
        boolean paired = run.turns().stream().anyMatch(turn -> turn.kind() == Turn.Kind.SHORT);
        return List.of("Ratios are to " + summary.baseline()
                + (paired
                        ? ", from short bursts of the same calls. The p99 itself is from longer stretches, with every stall"
                        : "")
                + ". The control is a second copy of " + run.manifest().baseline() + ", and shows the noise."
                + (run.manifest().command() == RunKind.HTTP
                        ? " JMeter times a request from when it is sent, so any wait for one of its threads is left out."
                        : ""));
    }

    @Override
    public Stream<Integer> moreRounds(Set<String> rivals) {
        return summary.costs().stream()
                .filter(each ->
                        each.metric() == Metric.P99 && each.threads() != null && rivals.contains(each.contender()))
                .flatMap(each -> Stream.ofNullable(each.moreRounds()));
    }

    @Override
    public String latencyNote() {
        return run.manifest().command() == RunKind.HTTP
                ? "The load was a fixed rate."
                : "The load was a fixed rate, and latency counts from each call's intended start.";
    }

    @Override
    public Optional<Standing> of(Manifest.Entry entry, Point point) {
        return summary.cells().stream()
                .filter(cell ->
                        cell.contender().equals(entry.label()) && cell.point().equals(point))
                .findFirst()
                .map(this::of);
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
        Double tail = cell.figures().tailMicros();
        Double cpu = cell.figures().cost().cpuMicrosPerCall();
        List<List<String>> places = places(cell.point());
        int place = IntStream.range(0, places.size())
                .filter(i -> places.get(i).contains(cell.contender()))
                .findFirst()
                .orElse(places.size());
        List<String> remarks = Stream.of(
                        place < places.size() && places.get(place).size() > 1 ? "tied" : "",
                        tail == null ? "too few calls for a p99" : "",
                        dropped == 0 ? "" : Numbers.count(dropped, "call") + " dropped")
                .filter(remark -> !remark.isEmpty())
                .toList();
        List<String> figures = List.of(
                tail == null ? "-" : Numbers.time(tail),
                Standing.cost(summary, cell.contender(), cell.point(), Metric.P99),
                Standing.cost(summary, cell.contender(), cell.point(), Metric.P50),
                cpu == null ? "-" : Numbers.time(cpu),
                Standing.cost(summary, cell.contender(), cell.point(), Metric.CPU));
        String ratio = cell.contender().equals(summary.baseline()) ? "" : ", " + figures.get(1);
        // A call that was dropped has no latency, so whoever dropped some ranks below all who dropped none.
        return new Standing(
                cell.contender(),
                place + (dropped > 0 ? 1e3 : 0),
                figures,
                figures.get(0) + ratio + (dropped == 0 ? "" : " (" + Numbers.orDash(dropped) + " dropped)"),
                remarks);
    }
}
