package dev.pgduel.report.render;

import dev.pgduel.report.document.Chart;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.TickType;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;

/** Makes the chart library's axes. */
final class Axes {
    private Axes() {}

    /** An axis that shows the given values, with category names cut to a length. */
    static ValueAxis of(Chart.Axis axis, DoubleSummaryStatistics values, int longestName) {
        ValueAxis made;
        if (!axis.categories().isEmpty()) {
            SymbolAxis symbols = new SymbolAxis(
                    axis.title(),
                    axis.categories().stream()
                            .map(name -> shorten(name, longestName))
                            .toArray(String[]::new));
            symbols.setGridBandsVisible(false);
            symbols.setRange(-0.5, axis.categories().size() - 0.5);
            made = symbols;
        } else if (axis.logarithmic()) {
            made = new RoundLogAxis(axis.title());
            made.setRange(values.getMin() / 1.08, values.getMax() * 1.08);
        } else {
            NumberAxis linear = new NumberAxis(axis.title());
            linear.setNumberFormatOverride(
                    new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT)));
            linear.setRange(0, values.getMax() > 0 ? values.getMax() * 1.05 : 1);
            if (values.getMax() >= 2 && values.getMin() % 1 == 0 && values.getMax() % 1 == 0) {
                linear.setStandardTickUnits(NumberAxis.createIntegerTickUnits());
            }
            made = linear;
        }
        made.setLabelFont(Palette.FONT);
        made.setTickLabelFont(Palette.FONT);
        made.setLabelPaint(Palette.INK);
        made.setTickLabelPaint(Palette.INK);
        made.setAxisLinePaint(Palette.RULE);
        made.setTickMarksVisible(false);
        return made;
    }

    /** Keeps both ends of a long name, for names that differ tend to differ at the end. */
    static String shorten(String name, int longest) {
        int[] points = Printable.oneLine(name).codePoints().toArray();
        int head = longest / 3;
        int tail = longest - head - 1;
        return points.length <= longest
                ? Printable.oneLine(name)
                : new String(points, 0, head) + "…" + new String(points, points.length - tail, tail);
    }

    /** A logarithmic axis with ticks at round numbers, where the library's own are at odd powers of ten. */
    private static final class RoundLogAxis extends LogAxis {
        private static final long serialVersionUID = 1;

        RoundLogAxis(String title) {
            super(title);
        }

        @Override
        public List<NumberTick> refreshTicks(
                Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
            double span = getUpperBound() / getLowerBound();
            double[] steps = span > 2_000
                    ? new double[] {1}
                    : span > 12
                            ? new double[] {1, 2, 5}
                            : span > 2.5
                                    ? new double[] {1, 1.5, 2, 3, 5, 7}
                                    : new double[] {1, 1.05, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 9.5
                                    };
            List<NumberTick> ticks = new ArrayList<>();
            for (int power = (int) Math.floor(Math.log10(getLowerBound()));
                    Math.pow(10, power) <= getUpperBound();
                    power++) {
                for (double step : steps) {
                    double value = step * Math.pow(10, power);
                    if (getRange().contains(value)) {
                        ticks.add(new NumberTick(
                                TickType.MAJOR,
                                value,
                                Numbers.plain(value),
                                TextAnchor.CENTER_RIGHT,
                                TextAnchor.CENTER,
                                0));
                    }
                }
            }
            return ticks;
        }
    }
}
