package dev.pgduel.report.render;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Summary;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Exports a run in the form of JMH's JSON, for the tools that read it: a row for each cell, with each round as a fork of one iteration. */
public final class JmhJson {
    private static final double[] PERCENTILES = {0, 50, 90, 95, 99, 99.9, 99.99, 99.999, 99.9999, 100};

    private JmhJson() {}

    public static String of(Manifest manifest, Summary summary) {
        ArrayNode rows = Json.MAPPER.createArrayNode();
        Manifest.Jvm jvm = manifest.jvm();
        for (Cell cell : summary.cells().stream()
                .filter(each -> !each.rounds().isEmpty())
                .toList()) {
            double[] rates =
                    cell.rounds().stream().mapToDouble(Cell.Round::speed).toArray();
            ObjectNode row = rows.addObject()
                    .put("exportedBy", "pgduel " + manifest.pgduel() + ", whose own load loop counted these calls")
                    .put("jmhVersion", "1.37")
                    .put("benchmark", "dev.pgduel.PgduelExport.calls")
                    .put("mode", "thrpt")
                    .put("threads", 1)
                    .put("forks", rates.length)
                    .put("jvm", "java")
                    .putPOJO("jvmArgs", jvm.arguments())
                    .put("jdkVersion", jvm.version())
                    .put("vmName", jvm.name())
                    .put("vmVersion", jvm.version())
                    .put("warmupIterations", 0)
                    .put("warmupTime", "0 s")
                    .put("warmupBatchSize", 1)
                    .put("measurementIterations", 1)
                    .put("measurementTime", "one round")
                    .put("measurementBatchSize", 1);
            ObjectNode params = row.putObject("params").put("contender", cell.contender());
            Json.MAPPER
                    .valueToTree(cell.point())
                    .properties()
                    .forEach(part -> params.put(part.getKey(), part.getValue().asText()));
            metric(row.putObject("primaryMetric"), rates)
                    .putPOJO("rawData", Arrays.stream(rates).mapToObj(List::of).toList());
            row.putObject("secondaryMetrics");
        }
        return Json.pretty(rows);
    }

    /** JMH's own figures over the rounds: their plain mean, with the half-width of its 99.9% interval as the error. */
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
