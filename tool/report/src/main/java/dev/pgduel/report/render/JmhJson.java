package dev.pgduel.report.render;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Writes a run as JMH would have: a row for each cell, with rounds as forks and turns as iterations. */
public final class JmhJson {
    private static final double[] PERCENTILES = {0, 50, 90, 95, 99, 99.9, 99.99, 99.999, 99.9999, 100};

    private JmhJson() {}

    public static String of(StoredRun run) {
        ArrayNode rows = Json.MAPPER.createArrayNode();
        Manifest.Jvm jvm = run.manifest().jvm();
        List<String> labels = run.manifest().progress().contenders().stream()
                .map(Manifest.Entry::label)
                .toList();
        Comparator<Turn> order = Comparator.<Turn>comparingInt(turn -> labels.indexOf(turn.contender()))
                .thenComparing(Turn::point, Point.ORDER);
        for (List<Turn> turns : run.turns().stream()
                .filter(Turn::givesRate)
                .collect(groupingBy(turn -> turn, () -> new TreeMap<>(order), toList()))
                .values()) {
            Turn cell = turns.get(0);
            Collection<List<Double>> forks = turns.stream()
                    .collect(groupingBy(Turn::round, TreeMap::new, mapping(Turn::perSecond, toList())))
                    .values();
            ObjectNode row = rows.addObject()
                    .put("jmhVersion", "1.37")
                    .put("benchmark", "dev.pgduel.jmh.TurnBenchmark.turn")
                    .put("mode", "thrpt")
                    .put("threads", 1)
                    .put("forks", forks.size())
                    .put("jvm", "java")
                    .putPOJO("jvmArgs", jvm.arguments())
                    .put("jdkVersion", jvm.version())
                    .put("vmName", jvm.name())
                    .put("vmVersion", jvm.version())
                    .put("warmupIterations", 0)
                    .put("warmupTime", "0 s")
                    .put("warmupBatchSize", 1)
                    .put("measurementIterations", forks.iterator().next().size())
                    .put("measurementTime", turns.get(0).nanos() / 1_000_000 + " ms")
                    .put("measurementBatchSize", 1);
            ObjectNode params = row.putObject("params").put("contender", cell.contender());
            Json.MAPPER
                    .valueToTree(cell.point())
                    .properties()
                    .forEach(part -> params.put(part.getKey(), part.getValue().asText()));
            metric(
                            row.putObject("primaryMetric"),
                            turns.stream().mapToDouble(Turn::perSecond).toArray())
                    .putPOJO("rawData", forks);
            row.putObject("secondaryMetrics");
        }
        return Json.pretty(rows);
    }

    /** JMH's own figures, for the tools that read them. Its error treats turns as independent, so it is too narrow. */
    private static ObjectNode metric(ObjectNode metric, double[] rates) {
        DescriptiveStatistics all = new DescriptiveStatistics(rates);
        double error = rates.length <= 2
                ? Double.NaN
                : new TDistribution(null, rates.length - 1).inverseCumulativeProbability(0.9995)
                        * Math.sqrt(all.getVariance() / rates.length);
        metric.put("score", all.getMean()).put("scoreError", error);
        metric.putArray("scoreConfidence").add(all.getMean() - error).add(all.getMean() + error);
        ObjectNode percentiles = metric.putObject("scorePercentiles");
        for (double percentile : PERCENTILES) {
            percentiles.put(
                    Double.toString(percentile), percentile == 0 ? all.getMin() : all.getPercentile(percentile));
        }
        return metric.put("scoreUnit", "ops/s");
    }
}
