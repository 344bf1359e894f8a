package dev.pgduel.results.diagnosis;

import dev.pgduel.results.store.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** How many rows a leg had written at each moment. The rate is taken to be constant within a window. */
public final class Curve {
    private final double[] seconds;
    private final double[] rows;

    public Curve(List<Window> windows) {
        seconds = DoubleStream.concat(DoubleStream.of(0), windows.stream().mapToDouble(window -> window.nanos() / 1e9))
                .toArray();
        rows = DoubleStream.concat(DoubleStream.of(0), windows.stream().mapToDouble(Window::row))
                .toArray();
    }

    public int windows() {
        return seconds.length - 1;
    }

    public double seconds() {
        return seconds[windows()];
    }

    public long rows() {
        return (long) rows[windows()];
    }

    public double rowsAt(double second) {
        int found = Arrays.binarySearch(seconds, second);
        int after = -found - 1;
        if (found >= 0 || after == 0 || after > windows()) {
            return rows[found >= 0 ? found : Math.min(after, windows())];
        }
        return rows[after - 1]
                + (rows[after] - rows[after - 1])
                        * (second - seconds[after - 1])
                        / (seconds[after] - seconds[after - 1]);
    }

    public double perSecond(Span span) {
        return (rowsAt(span.to()) - rowsAt(span.from())) / span.length();
    }

    /** A stretch's share of the time and of the rows, averaged, so that neither a fast nor a slow stage is lost. */
    double weight(Span span) {
        return (span.length() / seconds() + (rowsAt(span.to()) - rowsAt(span.from())) / Math.max(1, rows())) / 2;
    }

    /** Joins the windows into at most about {@code most} steps of equal weight. Each step holds at least one row. */
    public List<Span> steps(int most) {
        List<Span> steps = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= windows(); end++) {
            Span step = new Span(seconds[start], seconds[end]);
            if (rows[end] > rows[start] && (windows() <= most || weight(step) >= 1.0 / most || end == windows())) {
                steps.add(step);
                start = end;
            }
        }
        return steps;
    }
}
