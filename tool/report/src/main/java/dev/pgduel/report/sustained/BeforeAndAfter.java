package dev.pgduel.report.sustained;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Flame;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.diagnosis.Curve;
import dev.pgduel.results.diagnosis.Slowdown;
import dev.pgduel.results.diagnosis.Span;
import dev.pgduel.results.store.FlameSlice;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Window;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Two ends of a leg side by side: around its first slowdown or, where it has none, its start and its end. */
record BeforeAndAfter(Leg leg, String firstName, Span first, String lastName, Span last) {
    static BeforeAndAfter of(Leg leg, Curve curve, List<Slowdown> slowdowns) {
        double end = curve.seconds();
        if (slowdowns.isEmpty()) {
            return new BeforeAndAfter(
                    leg, "The first fifth", new Span(0, end / 5), "The last fifth", new Span(end * 0.8, end));
        }
        Slowdown slowdown = slowdowns.get(0);
        return new BeforeAndAfter(
                leg,
                "Before the slowdown",
                new Span(0, slowdown.atSeconds()),
                "After the slowdown",
                new Span(slowdown.atSeconds(), requireNonNullElse(slowdown.recoveredAtSeconds(), end)));
    }

    /** Histograms of the writes' latency, with their percentiles. */
    List<Block> latencies(List<Window> windows) {
        Map<String, Histogram> both = new LinkedHashMap<>();
        both.put(firstName, merged(windows, first));
        both.put(lastName, merged(windows, last));
        both.values().removeIf(histogram -> histogram.getTotalCount() == 0);
        long least =
                both.values().stream().mapToLong(Histogram::getMinValue).min().orElse(1);
        long most =
                both.values().stream().mapToLong(Histogram::getMaxValue).max().orElse(1);
        List<Long> edges = LongStream.iterate(
                        Long.highestOneBit(Math.max(1, least)), edge -> edge <= Math.max(1, most), edge -> 2 * edge)
                .boxed()
                .toList();
        List<Block> blocks = new ArrayList<>();
        both.forEach((name, histogram) -> blocks.add(new Chart(
                "latency-" + (blocks.size() + 1),
                name,
                Chart.Kind.BAR,
                Chart.Axis.of(
                        "a write took from",
                        edges.stream()
                                .map(edge -> Numbers.micros((double) edge))
                                .toList()),
                Chart.Axis.linear("% of the writes"),
                List.of(new Chart.Series(
                        name,
                        blocks.size(),
                        edges.stream()
                                .map(edge -> Chart.Mark.at(
                                        edges.indexOf(edge),
                                        100.0
                                                * histogram.getCountBetweenValues(edge == 1 ? 0 : edge, 2 * edge - 1)
                                                / histogram.getTotalCount()))
                                .toList(),
                        List.of())))));
        blocks.add(Table.of(
                List.copyOf(both.entrySet()),
                List.of(
                        Table.Column.text("when", Map.Entry::getKey),
                        Table.Column.number("writes", each -> each.getValue().getTotalCount()),
                        Table.Column.number(
                                "mean \u00b5s", each -> each.getValue().getMean()),
                        Table.Column.number(
                                "p50 \u00b5s",
                                each -> Latency.of(each.getValue()).p50Micros()),
                        Table.Column.number(
                                "p99 \u00b5s",
                                each -> Latency.of(each.getValue()).p99Micros()),
                        Table.Column.number(
                                "max \u00b5s", each -> each.getValue().getMaxValue()))));
        return blocks;
    }

    private static Histogram merged(List<Window> windows, Span span) {
        Histogram all = new Histogram(2);
        long startNanos = 0;
        for (Window window : windows) {
            double middle = (startNanos + window.nanos()) / 2e9;
            if (window.latency() != null && middle > span.from() && middle <= span.to()) {
                all.add(Turn.decode(window.latency()));
            }
            startNanos = window.nanos();
        }
        return all;
    }

    /** The last slice that is wholly before, and the first that is wholly after. */
    List<Block> flames(List<FlameSlice> ofRun) {
        List<FlameSlice> slices =
                ofRun.stream().filter(slice -> slice.leg() == leg.number()).toList();
        Optional<FlameSlice> before = slices.stream()
                .filter(slice -> slice.toSeconds() <= first.to())
                .reduce((earlier, later) -> later)
                .or(() -> slices.stream().findFirst());
        Optional<FlameSlice> after = slices.stream()
                .filter(slice -> slice.fromSeconds() >= last.from())
                .findFirst()
                .or(() -> slices.stream().reduce((earlier, later) -> later));
        return Stream.concat(
                        before.stream().map(slice -> flame(firstName, slice)),
                        after.stream().filter(slice -> !before.equals(after)).map(slice -> flame(lastName, slice)))
                .toList();
    }

    private static Block flame(String name, FlameSlice slice) {
        return Flame.of(
                name + ": the slice from " + slice.fromSeconds() + " s to " + slice.toSeconds() + " s",
                slice.samples());
    }
}
