package dev.pgduel.report.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.results.input.TextFile;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.text.Passwords;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the rows of JMH's JSON. */
final class JmhJsonRows {
    private static final int LONGEST_ROW = 8 << 20;
    private static final int MOST_FORKS = 1_000;

    private JmhJsonRows() {}

    static List<Warning> read(Path path, List<JmhRow> rows) throws IOException {
        try (TextFile file = new TextFile(path).limit("row", LONGEST_ROW);
                JsonParser parser = Json.MAPPER.createParser(file)) {
            parser.disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
            parser.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
            try {
                // Files that were joined end to end hold several arrays.
                for (JsonToken start = parser.nextToken(); start != null; start = parser.nextToken()) {
                    if (start != JsonToken.START_ARRAY) {
                        throw file.problem(
                                "JMH's JSON is an array of results, and this is not. For a pgduel run, name its folder.");
                    }
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        long line = parser.currentLocation().getLineNr();
                        JmhRow.add(
                                file,
                                rows,
                                row(
                                        requireNonNullElse(Json.MAPPER.readTree(parser), Json.MAPPER.nullNode()),
                                        file,
                                        line));
                        file.nextRecord();
                    }
                }
                return List.of();
            } catch (StreamConstraintsException e) {
                throw file.problem("it is past a limit: nesting may be " + Json.DEEPEST_NESTING
                        + " deep, and a number 1,000 digits long. Name a JMH result.");
            } catch (JacksonException e) {
                if (file.ended()) {
                    return List.of(file.cutOff());
                }
                throw file.problem(
                        parser.currentLocation().getLineNr(),
                        "this is not JSON (" + e.getOriginalMessage() + "). Fix it, or have JMH write it again.");
            }
        }
    }

    private static JmhRow row(JsonNode row, TextFile file, long line) {
        JsonNode metric = row.path("primaryMetric");
        if (!row.path("benchmark").isTextual() || !metric.path("scoreUnit").isTextual() || !metric.has("score")) {
            throw file.problem(
                    line,
                    "this is not a JMH result: it needs benchmark, primaryMetric.score and scoreUnit. Name a file from -rf json.");
        }
        Map<String, String> params = new LinkedHashMap<>();
        row.path("params")
                .properties()
                .forEach(param -> params.put(
                        param.getKey(),
                        Passwords.hide(param.getKey(), param.getValue().asText())));
        List<Double> forks = new ArrayList<>(means(metric));
        for (JsonNode fork : metric.path("rawDataHistogram")) {
            List<JsonNode> bars =
                    fork.valueStream().flatMap(JsonNode::valueStream).toList();
            forks.add(bars.stream()
                            .mapToDouble(bar -> number(bar.path(0)) * number(bar.path(1)))
                            .sum()
                    / bars.stream().mapToDouble(bar -> number(bar.path(1))).sum());
        }
        // JMH leaves out a fork that crashed, and still counts it in "forks".
        while (!forks.isEmpty()
                && forks.size() < Math.min(MOST_FORKS, row.path("forks").asInt())) {
            forks.add(0.0);
        }
        Map<Double, Double> percentiles = new HashMap<>();
        if (row.path("mode").asText().equals("sample")) {
            Stream.of(0.0, 50.0, 90.0, 95.0, 99.0, 99.9, 100.0)
                    .filter(at ->
                            metric.path("scorePercentiles").path(at.toString()).isNumber())
                    .forEach(at -> percentiles.put(
                            at,
                            metric.path("scorePercentiles").path(at.toString()).asDouble()));
        }
        JsonNode allocation = row.path("secondaryMetrics")
                .propertyStream()
                .filter(figure -> figure.getKey().endsWith("gc.alloc.rate.norm"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
        double bytes = number(allocation.path("score"));
        double error = number(metric.path("scoreError"));
        Cell.Score score = new Cell.Score(
                row.path("benchmark").asText(),
                row.path("mode").asText(),
                params,
                number(metric.path("score")),
                Double.isFinite(error) ? error : null,
                metric.path("scoreUnit").asText(),
                row.has("jdkVersion")
                        ? (row.path("vmName").asText() + " "
                                        + row.path("jdkVersion").asText())
                                .strip()
                        : null);
        return new JmhRow(
                score,
                row.path("threads").asInt(1),
                forks,
                percentiles,
                Double.isFinite(bytes) ? bytes : null,
                means(allocation));
    }

    /** Each fork's mean over its iterations. */
    private static List<Double> means(JsonNode metric) {
        return metric.path("rawData")
                .valueStream()
                .map(fork -> fork.valueStream()
                        .mapToDouble(JmhJsonRows::number)
                        .average()
                        .orElse(Double.NaN))
                .toList();
    }

    /** JMH writes NaN as a string, and a script that saves the file again may write it bare or as null. */
    private static double number(JsonNode node) {
        return node.isNull() ? Double.NaN : node.asDouble(Double.NaN);
    }
}
