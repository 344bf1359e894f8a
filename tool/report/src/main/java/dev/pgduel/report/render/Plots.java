package dev.pgduel.report.render;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.pgduel.report.document.Chart;
import dev.pgduel.results.stats.Interval;
import java.awt.BasicStroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.interpolation.AkimaSplineInterpolator;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.plot.DatasetRenderingOrder;
import org.jfree.chart.plot.IntervalMarker;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.chart.renderer.xy.StackedXYAreaRenderer2;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.Layer;
import org.jfree.data.xy.DefaultTableXYDataset;
import org.jfree.data.xy.XYDataset;
import org.jfree.data.xy.XYIntervalSeries;
import org.jfree.data.xy.XYIntervalSeriesCollection;
import org.jfree.data.xy.XYSeries;

/** Lays a chart's series out as layers of the chart library's plot. */
final class Plots {
    private static final int SMOOTH_STEPS = 48;
    private static final int LEAST_MARKS_TO_SMOOTH = 5;
    private static final int MOST_MARKS_WITH_SHAPES = 40;
    private static final int LONGEST_LEGEND = 40;
    private static final int LINED_UP_MARGIN = 76;

    private final Chart chart;
    private final XYPlot plot = new XYPlot();
    private int layers;

    private Plots(Chart chart) {
        this.chart = chart;
    }

    static XYPlot of(Chart chart, int longestName) {
        return new Plots(chart).build(longestName);
    }

    private XYPlot build(int longestName) {
        plot.setDomainAxis(Axes.of(chart.x(), marks().mapToDouble(Chart.Mark::x).summaryStatistics(), longestName));
        Optional.ofNullable(chart.guides()).ifPresent(this::lineUp);
        plot.setRangeAxis(Axes.of(chart.y(), heights(), longestName));
        plot.setBackgroundPaint(null);
        plot.setOutlineVisible(false);
        plot.setDomainGridlinesVisible(false);
        plot.setRangeGridlinePaint(Palette.RULE);
        plot.setRangeGridlineStroke(new BasicStroke(1));
        plot.setDatasetRenderingOrder(DatasetRenderingOrder.FORWARD);
        plot.setFixedLegendItems(legend());
        switch (chart.kind()) {
            case CURVE -> curves();
            case LINE ->
                add(lines(marks().count() / chart.series().size() <= MOST_MARKS_WITH_SHAPES), Chart.Series::marks);
            case TRACE, STRIP -> traces();
            case RATIO -> ratios();
            case BAR -> bars();
            case STACK -> stack();
        }
        return plot;
    }

    private Stream<Chart.Mark> marks() {
        return chart.series().stream()
                .flatMap(series -> Stream.concat(series.marks().stream(), series.dots().stream()));
    }

    private DoubleSummaryStatistics heights() {
        if (chart.kind() == Chart.Kind.STACK) {
            return marks()
                    .collect(groupingBy(
                            Chart.Mark::x,
                            Collectors.summingDouble(mark -> mark.y().estimate())))
                    .values()
                    .stream()
                    .mapToDouble(Double::doubleValue)
                    .summaryStatistics();
        }
        DoubleSummaryStatistics heights = chart.heights().summaryStatistics();
        if (chart.kind() == Chart.Kind.RATIO) {
            heights.accept(1);
        }
        return heights;
    }

    private LegendItemCollection legend() {
        LegendItemCollection items = new LegendItemCollection();
        Set<String> listed = new HashSet<>();
        for (Chart.Series series : chart.series()) {
            if (chart.kind() != Chart.Kind.BAR && listed.add(series.label())) {
                items.add(new LegendItem(
                        Axes.shorten(series.label(), LONGEST_LEGEND),
                        null,
                        null,
                        null,
                        new Rectangle2D.Double(-6, -3, 12, 6),
                        Palette.colour(series.colour())));
            }
        }
        return items;
    }

    private void lineUp(Chart.Guides guides) {
        plot.getDomainAxis().setRange(0, guides.end() * 1.03);
        AxisSpace margin = new AxisSpace();
        margin.setLeft(LINED_UP_MARGIN);
        margin.setRight(LINED_UP_MARGIN / 4.0);
        plot.setFixedRangeAxisSpace(margin);
        if (guides.shadedBetween()) {
            plot.addDomainMarker(
                    new IntervalMarker(
                            Collections.min(guides.marked()), Collections.max(guides.marked()), Palette.RULE),
                    Layer.BACKGROUND);
        }
        guides.marked().forEach(x -> plot.addDomainMarker(new ValueMarker(x, Palette.INK, Palette.stroke(Chart.GREY))));
    }

    private void traces() {
        XYLineAndShapeRenderer lines = lines(false);
        add(lines, Chart.Series::marks);
        for (int i = 0; i < chart.series().size(); i++) {
            lines.setSeriesStroke(
                    i,
                    new BasicStroke(
                            chart.series().get(i).colour() == Chart.GREY ? 0.6f : 1.6f,
                            BasicStroke.CAP_ROUND,
                            BasicStroke.JOIN_ROUND));
        }
    }

    private void curves() {
        DeviationRenderer band = new DeviationRenderer(true, false);
        band.setAlpha(0.14f);
        for (int i = 0; i < chart.series().size(); i++) {
            band.setSeriesFillPaint(i, Palette.colour(chart.series().get(i).colour()));
        }
        add(band, series -> smooth(series.marks()));
        add(new XYLineAndShapeRenderer(false, true), Chart.Series::dots);
    }

    private static XYLineAndShapeRenderer lines(boolean shapes) {
        XYLineAndShapeRenderer lines = new XYLineAndShapeRenderer(true, shapes);
        lines.setDrawSeriesLineAsPath(true);
        return lines;
    }

    private void ratios() {
        plot.addRangeMarker(new ValueMarker(1, Palette.INK, new BasicStroke(1)));
        int count = chart.series().size();
        add(
                whiskers(),
                series -> series.marks().stream()
                        .map(mark -> new Chart.Mark(
                                mark.x() + 0.7 * ((chart.series().indexOf(series) + 0.5) / count - 0.5), mark.y()))
                        .toList());
    }

    private void bars() {
        plot.setOrientation(PlotOrientation.HORIZONTAL);
        plot.getDomainAxis().setInverted(true);
        XYBarRenderer bars = new XYBarRenderer();
        bars.setBarPainter(new StandardXYBarPainter());
        bars.setShadowVisible(false);
        add(bars, Chart.Series::marks);
        XYErrorRenderer whiskers = whiskers();
        whiskers.setErrorPaint(Palette.INK);
        whiskers.setDefaultShapesVisible(false);
        add(whiskers, Chart.Series::marks);
    }

    private static XYErrorRenderer whiskers() {
        XYErrorRenderer whiskers = new XYErrorRenderer();
        whiskers.setDrawXError(false);
        whiskers.setErrorStroke(new BasicStroke(1.5f));
        return whiskers;
    }

    private void stack() {
        DefaultTableXYDataset table = new DefaultTableXYDataset();
        for (Chart.Series series : chart.series()) {
            XYSeries column = new XYSeries(table.getSeriesCount(), true, false);
            series.marks().forEach(mark -> column.add(mark.x(), mark.y().estimate(), false));
            table.addSeries(column);
        }
        add(new StackedXYAreaRenderer2(), table);
    }

    private void add(XYItemRenderer renderer, Function<Chart.Series, List<Chart.Mark>> marks) {
        XYIntervalSeriesCollection data = new XYIntervalSeriesCollection();
        for (Chart.Series series : chart.series()) {
            XYIntervalSeries values = new XYIntervalSeries(data.getSeriesCount());
            marks.apply(series)
                    .forEach(mark -> values.add(
                            mark.x(),
                            mark.x() - 0.35,
                            mark.x() + 0.35,
                            mark.y().estimate(),
                            low(mark.y()),
                            high(mark.y())));
            data.addSeries(values);
        }
        add(renderer, data);
    }

    private void add(XYItemRenderer renderer, XYDataset data) {
        for (int i = 0; i < chart.series().size(); i++) {
            int colour = chart.series().get(i).colour();
            renderer.setSeriesPaint(i, Palette.colour(colour));
            renderer.setSeriesStroke(i, Palette.stroke(colour));
            renderer.setSeriesShape(i, new Ellipse2D.Double(-2.5, -2.5, 5, 5));
        }
        plot.setDataset(layers, data);
        plot.setRenderer(layers++, renderer);
    }

    /** Akima's spline passes through every mark, and does not swing between them as a plain cubic would. */
    private static List<Chart.Mark> smooth(List<Chart.Mark> marks) {
        double[] x = marks.stream().mapToDouble(Chart.Mark::x).distinct().toArray();
        if (x.length < LEAST_MARKS_TO_SMOOTH || x.length < marks.size()) {
            return marks;
        }
        List<UnivariateFunction> splines = Stream.<ToDoubleFunction<Interval>>of(
                        Interval::estimate, Plots::low, Plots::high)
                .<UnivariateFunction>map(part -> new AkimaSplineInterpolator()
                        .interpolate(
                                x,
                                marks.stream()
                                        .map(Chart.Mark::y)
                                        .mapToDouble(part)
                                        .toArray()))
                .toList();
        double last = x[x.length - 1];
        return DoubleStream.concat(
                        Arrays.stream(x),
                        IntStream.range(0, SMOOTH_STEPS)
                                .mapToDouble(step -> x[0] + (last - x[0]) * step / SMOOTH_STEPS))
                .sorted()
                .mapToObj(at -> new Chart.Mark(
                        at,
                        new Interval(
                                splines.get(0).value(at),
                                splines.get(1).value(at),
                                splines.get(2).value(at))))
                .toList();
    }

    private static double low(Interval interval) {
        return requireNonNullElse(interval.low(), interval.estimate());
    }

    private static double high(Interval interval) {
        return requireNonNullElse(interval.high(), interval.estimate());
    }
}
