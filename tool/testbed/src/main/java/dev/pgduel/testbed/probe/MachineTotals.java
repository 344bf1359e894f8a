package dev.pgduel.testbed.probe;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/**
 * One page of a Prometheus node_exporter. A figure that the page lacks is not a number.
 *
 * @param nanos when it was read, by this JVM's clock
 * @param series each metric's values, by the text of their labels
 */
public record MachineTotals(long nanos, Map<String, Map<String, Double>> series) {
    private static final Pattern SAMPLE = Pattern.compile(
            "(?m)^(node_(?:cpu|memory|disk|filesystem|hwmon)_\\w+)(\\{.*})? (-?[\\d.]+(?:e[+-]?\\d+)?)(?: \\d+)?\\r?$");
    private static final String CPU = "node_cpu_seconds_total";
    private static final String WRITTEN = "node_disk_written_bytes_total";
    private static final String FREE = "node_filesystem_avail_bytes";

    static MachineTotals parse(String page, long nanos) {
        Map<String, Map<String, Double>> series = new HashMap<>();
        SAMPLE.matcher(page)
                .results()
                .forEach(sample -> series.computeIfAbsent(sample.group(1), name -> new TreeMap<>())
                        .put(requireNonNullElse(sample.group(2), ""), Double.valueOf(sample.group(3))));
        return new MachineTotals(nanos, series);
    }

    /** The kinds of figure that the page lacks, in words. */
    List<String> lacking() {
        return new TreeMap<>(Map.of(
                        CPU,
                        "CPU",
                        "node_memory_Dirty_bytes",
                        "dirty pages",
                        WRITTEN,
                        "disks",
                        FREE,
                        "free space",
                        "node_hwmon_temp_celsius",
                        "temperatures"))
                .entrySet().stream()
                        .filter(metric -> of(metric.getKey()).isEmpty())
                        .map(Map.Entry::getValue)
                        .toList();
    }

    public int cores() {
        return (int) of(CPU).keySet().stream()
                .map(labels -> label(labels, "cpu"))
                .distinct()
                .count();
    }

    /** Returns the use since an earlier reading. The disk is the one that was written to most. */
    public MachineProbe.Use since(MachineTotals earlier) {
        double seconds = (nanos - earlier.nanos) / 1e9;
        ToDoubleFunction<String> cpu = modes -> of(CPU).keySet().stream()
                .filter(labels -> label(labels, "mode").matches(modes))
                .mapToDouble(labels -> grown(earlier, CPU, labels))
                .sum();
        double all = cpu.applyAsDouble(".*");
        String disk = of(WRITTEN).keySet().stream()
                .filter(labels -> grown(earlier, WRITTEN, labels) >= 0)
                .max(Comparator.comparingDouble(labels -> grown(earlier, WRITTEN, labels)))
                .orElse("");
        Map<String, Double> celsius = new TreeMap<>();
        of("node_hwmon_temp_celsius")
                .forEach((labels, value) -> celsius.put(label(labels, "chip") + "/" + label(labels, "sensor"), value));
        return new MachineProbe.Use(
                cores() * cpu.applyAsDouble("user|nice|system|irq|softirq") / all,
                cpu.applyAsDouble("iowait") / all,
                cpu.applyAsDouble("steal") / all,
                value("node_memory_Dirty_bytes", ""),
                1e3
                        * grown(earlier, "node_disk_write_time_seconds_total", disk)
                        / grown(earlier, "node_disk_writes_completed_total", disk),
                grown(earlier, "node_disk_io_time_weighted_seconds_total", disk) / seconds,
                grown(earlier, WRITTEN, disk) / seconds,
                celsius);
    }

    /** A mounted file system. */
    public record FileSystem(String mountPoint, long totalBytes, long freeBytes) {}

    /** The file system that holds a folder of that machine. */
    public Optional<FileSystem> fileSystemOf(String folder) {
        return of(FREE).keySet().stream()
                .map(labels -> new FileSystem(
                        label(labels, "mountpoint"), (long) value("node_filesystem_size_bytes", labels), (long)
                                value(FREE, labels)))
                .filter(each -> each.mountPoint.equals("/") || (folder + "/").startsWith(each.mountPoint + "/"))
                .max(Comparator.comparingInt(each -> each.mountPoint.length()));
    }

    /** A counter falls when its machine restarts, and Linux's iowait may fall a little at any time. */
    private double grown(MachineTotals earlier, String name, String labels) {
        return Math.max(0, value(name, labels) - earlier.value(name, labels));
    }

    private double value(String name, String labels) {
        return of(name).getOrDefault(labels, Double.NaN);
    }

    private Map<String, Double> of(String name) {
        return series.getOrDefault(name, Map.of());
    }

    private static String label(String labels, String name) {
        return Pattern.compile("[{,]" + name + "=\"([^\"]*)\"")
                .matcher(labels)
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse("");
    }
}
