package dev.pgduel.report.read;

import static java.util.stream.Collectors.toMap;

import dev.pgduel.report.document.Chart;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;

/** Counts events by the second, in buckets that widen as the log grows, so any length fits a chart and the heap. */
final class Timeline {
    private static final int MOST_BUCKETS = 600;

    private final Map<String, Map<Long, Double>> counts = new LinkedHashMap<>();
    private long widthSeconds;
    private long origin;
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;

    Timeline(long widthSeconds) {
        this.widthSeconds = widthSeconds;
    }

    void add(String series, long second, double count) {
        origin = counts.isEmpty() ? second : origin;
        first = Math.min(first, second);
        last = Math.max(last, second);
        while ((last - first) / widthSeconds > MOST_BUCKETS) {
            widthSeconds *= 2;
            counts.replaceAll((name, narrow) -> narrow.entrySet().stream()
                    .collect(toMap(bucket -> Math.floorDiv(bucket.getKey(), 2), Map.Entry::getValue, Double::sum)));
        }
        counts.computeIfAbsent(series, absent -> new HashMap<>()).merge(bucket(second), count, Double::sum);
    }

    private long bucket(long second) {
        return Math.floorDiv(second - origin, widthSeconds);
    }

    /** Each series as a rate. The first and the last bucket may be only partly filled. */
    Chart chart(String name, String title, String unit, Chart.Kind kind, ToIntFunction<String> colour) {
        List<Chart.Series> series = counts.entrySet().stream()
                .map(each -> new Chart.Series(
                        each.getKey(),
                        colour.applyAsInt(each.getKey()),
                        LongStream.rangeClosed(bucket(first), bucket(last))
                                .mapToObj(at -> Chart.Mark.at(
                                        (double) ((at - bucket(first)) * widthSeconds),
                                        each.getValue().getOrDefault(at, 0.0) / widthSeconds))
                                .toList(),
                        List.of()))
                .toList();
        return new Chart(name, title, kind, Chart.Axis.linear("seconds"), Chart.Axis.linear(unit), series);
    }
}
