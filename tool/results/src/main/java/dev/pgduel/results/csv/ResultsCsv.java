package dev.pgduel.results.csv;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Printable;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Writes {@code results.csv}: one row for each contender, cell and round. */
public final class ResultsCsv {
    public static final String FILE = "results.csv";

    private static final List<String> HEADER = List.of(
            "contender",
            "threads",
            "pool",
            "delayMicros",
            "rate",
            "variant",
            "round",
            "perSecond",
            "calls",
            "errors",
            "meanMicros",
            "p50Micros",
            "p90Micros",
            "p95Micros",
            "p99Micros",
            "p999Micros",
            "maxMicros",
            "fastP50Micros",
            "fastP99Micros",
            "bytesPerCall",
            "cpuMicrosPerCall",
            "postgresCpuMicrosPerCall",
            "generatorCpuMicrosPerCall",
            "score",
            "unit",
            "cores",
            "slowestCallerShare");

    private ResultsCsv() {}

    public static String of(Summary summary) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADER));
        for (Cell cell : summary.cells()) {
            JsonNode whole = Json.MAPPER.valueToTree(cell);
            for (JsonNode sample : cell.rounds().isEmpty() ? List.of(whole) : whole.path("rounds")) {
                rows.add(HEADER.stream().map(name -> field(name, whole, sample)).toList());
            }
        }
        return text(rows);
    }

    static String text(List<List<String>> rows) {
        StringWriter out = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out)) {
            rows.forEach(csv::writeRecord);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    /** The columns are the JSON's fields: a round's own figures, under its cell's names and conditions. */
    private static String field(String name, JsonNode cell, JsonNode sample) {
        boolean ofCell = HEADER.indexOf(name) < HEADER.indexOf("round") || name.matches("unit|cores");
        JsonNode value = (ofCell ? cell : sample).path(name);
        value = value.isObject() ? value.path("estimate") : value;
        if (value.isNumber()) {
            return Double.isFinite(value.asDouble())
                    ? value.decimalValue().stripTrailingZeros().toPlainString()
                    : "";
        }
        return inert(value.asText(""));
    }

    /** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    static String inert(String text) {
        return Printable.oneLine(text).replaceFirst("^(?=\\s*[=+\\-@])", "'");
    }
}
