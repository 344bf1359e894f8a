package dev.pgduel.report.document;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.stats.Interval;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a chart shows, apart from how it is drawn.
 *
 * @param name its file name without the ending
 */
public record Chart(
        String name,
        String title,
        Kind kind,
        Axis x,
        Axis y,
        List<Series> series,
        @Nullable Guides guides) implements Block {
    /** The colour of the control, and of anything else that is not a contender. */
    public static final int GREY = -1;

    /** Few rounds can give a huge whisker. It runs off the chart, where it would otherwise flatten all others. */
    private static final double FURTHEST_REACH = 1.3;

    public Chart {
        series = series.stream().filter(each -> !each.marks().isEmpty()).toList();
    }

    public Chart(String name, String title, Kind kind, Axis x, Axis y, List<Series> series) {
        this(name, title, kind, x, y, series, null);
    }

    /** The end of the x axis and the marks on it, which charts that are lined up in time share. */
    public record Guides(double end, List<Double> marked, boolean shadedBetween) {
        public Guides(double end, List<Double> marked) {
            this(end, marked, false);
        }
    }

    /** How the marks are drawn. */
    public enum Kind {
        /** A smooth line through the marks, with their intervals as a band. */
        CURVE,
        /** Straight lines between the marks. */
        LINE,
        /** Thin lines through many marks. */
        TRACE,
        /** The same in a low chart, to stand under a trace. */
        STRIP,
        /** Each mark as a point with whiskers, around a line at a ratio of 1. */
        RATIO,
        /** Each mark as a horizontal bar with whiskers. */
        BAR,
        /** Areas stacked on each other. Every series has the same x values. */
        STACK
    }

    /** An axis, titled with its unit. One with categories has them at 0, 1, 2 and so on; a linear one starts at zero. */
    public record Axis(String title, boolean logarithmic, List<String> categories, List<Double> alsoShown) {
        private Axis(String title, boolean logarithmic, List<String> categories) {
            this(title, logarithmic, categories, List.of());
        }

        public static Axis linear(String title) {
            return new Axis(title, false, List.of());
        }

        public static Axis log(String title) {
            return new Axis(title, true, List.of());
        }

        public static Axis of(String title, List<String> categories) {
            return new Axis(title, false, categories);
        }
    }

    /** One contender's marks, and the single samples behind them as dots. */
    public record Series(String label, int colour, List<Mark> marks, List<Mark> dots) {
        /** Splits a line over categories wherever one has no mark, since a line across it would read as a value. */
        public List<Series> brokenAtGaps() {
            List<Series> parts = new ArrayList<>();
            int from = 0;
            for (int to = 1; to <= marks.size(); to++) {
                if (to == marks.size() || marks.get(to).x - marks.get(to - 1).x > 1) {
                    parts.add(new Series(label, colour, marks.subList(from, to), from == 0 ? dots : List.of()));
                    from = to;
                }
            }
            return parts;
        }
    }

    /** A value at a place along the x axis. */
    public record Mark(double x, Interval y) {
        public static Mark at(double x, double y) {
            return new Mark(x, Interval.point(y));
        }
    }

    @Override
    public boolean isEmpty() {
        return series.isEmpty();
    }

    /** The values that its y axis must show. */
    public DoubleStream heights() {
        double reach = kind == Kind.CURVE ? Double.POSITIVE_INFINITY : FURTHEST_REACH;
        return DoubleStream.concat(
                y.alsoShown.stream().mapToDouble(Double::doubleValue),
                series.stream()
                        .flatMap(each -> Stream.concat(each.marks.stream(), each.dots.stream()))
                        .map(Mark::y)
                        .flatMapToDouble(value -> DoubleStream.of(
                                Math.max(requireNonNullElse(value.low(), value.estimate()), value.estimate() / reach),
                                Math.min(
                                        requireNonNullElse(value.high(), value.estimate()),
                                        Math.max(value.estimate(), Double.MIN_NORMAL) * reach))));
    }

    /** Returns this chart on one scale with those of the others that show the same figure. */
    Chart onOneScaleWith(List<Chart> others) {
        DoubleSummaryStatistics all = others.stream()
                .filter(other -> other.kind == kind && other.y.title.equals(y.title))
                .flatMapToDouble(Chart::heights)
                .summaryStatistics();
        return new Chart(
                name,
                title,
                kind,
                x,
                new Axis(y.title, y.logarithmic, y.categories, List.of(all.getMin(), all.getMax())),
                series,
                guides);
    }
}
