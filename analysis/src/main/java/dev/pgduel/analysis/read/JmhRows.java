package dev.pgduel.analysis.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.analysis.Json;
import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.Passwords;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.analysis.summary.Cell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the rows of JMH's JSON and CSV. */
final class JmhRows {
    private static final int LONGEST_ROW = 8 << 20;

    private JmhRows() {}

    static List<Warning> read(Layout layout, List<JmhRow> rows) throws IOException {
        return layout.kind() == Layout.Kind.JMH_JSON ? fromJson(layout.path(), rows) : fromCsv(layout, rows);
    }

    private static List<Warning> fromJson(Path path, List<JmhRow> rows) throws IOException {
        try (TextFile file = new TextFile(path).limit("row", LONGEST_ROW);
                JsonParser parser = Json.MAPPER.createParser(file)) {
            parser.disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
            try {
                // Files that were joined end to end hold several arrays.
                for (JsonToken start = parser.nextToken(); start != null; start = parser.nextToken()) {
                    if (start != JsonToken.START_ARRAY) {
                        throw file.problem(
                                "JMH's JSON is an array of results, and this is not. For a pgduel run, name its folder.");
                    }
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        long line = parser.currentLocation().getLineNr();
                        add(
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
                        "this is not JSON (" + e.getOriginalMessage() + "). Mend it, or have JMH write it again.");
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
        List<Double> forks = new ArrayList<>();
        metric.path("rawData")
                .forEach(fork -> forks.add(fork.valueStream()
                        .mapToDouble(JmhRows::number)
                        .average()
                        .orElse(Double.NaN)));
        for (JsonNode fork : metric.path("rawDataHistogram")) {
            List<JsonNode> bars =
                    fork.valueStream().flatMap(JsonNode::valueStream).toList();
            forks.add(bars.stream()
                            .mapToDouble(bar -> number(bar.path(0)) * number(bar.path(1)))
                            .sum()
                    / bars.stream().mapToDouble(bar -> number(bar.path(1))).sum());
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
        Double bytes = row.path("secondaryMetrics")
                .propertyStream()
                .filter(figure -> figure.getKey().endsWith("gc.alloc.rate.norm"))
                .map(figure -> number(figure.getValue().path("score")))
                .filter(Double::isFinite)
                .findFirst()
                .orElse(null);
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
        return new JmhRow(score, row.path("threads").asInt(1), forks, percentiles, bytes);
    }

    /** JMH writes NaN as a string. */
    private static double number(JsonNode node) {
        return node.isNull() ? Double.NaN : node.asDouble(Double.NaN);
    }

    private static List<Warning> fromCsv(Layout layout, List<JmhRow> rows) throws IOException {
        try (Records records = new Records(layout)) {
            Records.Row header = records.header();
            int score = header.find("Score");
            int unit = header.find("Unit");
            if (score < 0 || unit < 0) {
                throw records.file.problem(
                        header.line(), "a JMH result needs the columns Score and Unit. Name a file from -rf csv.");
            }
            int error = IntStream.range(0, header.size())
                    .filter(column -> header.get(column).matches("(?i)score error.*"))
                    .findFirst()
                    .orElse(-1);
            List<Records.Row> lines = new ArrayList<>();
            for (Records.Row line = records.next();
                    line != null && lines.size() <= JmhRow.MOST_ROWS;
                    line = records.next()) {
                // JMH always ends its last line, so one that is not ended and ends in the unit may have lost part of
                // it.
                boolean unitCut = records.atUnfinishedEnd()
                        && !line.get(unit).matches("(?i).+/(op|[num]?s|sec|min|hr|day)|ms|counts|#");
                if (line.size() < header.filled() || line.filled() > header.filled() || unitCut) {
                    records.reject(
                            line,
                            "it has " + line.size() + " values under " + header.filled()
                                    + " headings. Quote numbers that hold commas, or remove the line.");
                } else if (line.get(header.find("Mode")).isEmpty()
                        || line.get(unit).isEmpty()) {
                    records.reject(line, "it has no mode or no unit, so it is not a result. Remove the line.");
                } else if (!line.fields().equals(header.fields())) {
                    lines.add(line);
                }
            }
            Decimals decimals = new Decimals(
                    records.file,
                    layout.separator(),
                    lines.stream()
                            .flatMap(line -> Stream.of(score, error)
                                    .map(column -> new Decimals.Written(line.get(column), line.line())))
                            .toList());
            for (Records.Row line : lines) {
                IntFunction<Double> number = column -> line.get(column).matches("(?i)|nan")
                        ? Double.NaN
                        : decimals.read(new Decimals.Written(line.get(column), line.line()));
                Map<String, String> params = new LinkedHashMap<>();
                IntStream.range(0, header.size())
                        .filter(column -> header.get(column).matches("(?i)param:.*")
                                && !line.get(column).isEmpty())
                        .forEach(column -> params.put(
                                header.get(column).substring("param:".length()).strip(),
                                Passwords.hide(header.get(column), line.get(column))));
                Cell.Score read = new Cell.Score(
                        line.get(header.find("Benchmark")),
                        line.get(header.find("Mode")).toLowerCase(Locale.ROOT),
                        params,
                        number.apply(score),
                        number.apply(error).isNaN() ? null : number.apply(error),
                        line.get(unit),
                        null);
                add(
                        records.file,
                        rows,
                        new JmhRow(
                                read,
                                Math.max(1, number.apply(header.find("Threads")).intValue()),
                                List.of(),
                                Map.of(),
                                null));
            }
            return records.warnings();
        }
    }

    private static void add(TextFile file, List<JmhRow> rows, JmhRow row) {
        if (rows.size() >= JmhRow.MOST_ROWS) {
            throw file.problem(
                    "it has more rows than the limit of " + Numbers.plain(JmhRow.MOST_ROWS) + ". Split the file.");
        }
        rows.add(row);
    }
}
