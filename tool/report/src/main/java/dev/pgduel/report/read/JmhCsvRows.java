package dev.pgduel.report.read;

import dev.pgduel.results.input.Layout;
import dev.pgduel.results.input.Records;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Passwords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the rows of JMH's CSV. */
final class JmhCsvRows {
    private JmhCsvRows() {}

    static List<Warning> read(Layout layout, List<JmhRow> rows) throws IOException {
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
                            "it has " + Numbers.count(line.size(), "value") + " under " + header.filled()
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
                JmhRow.add(
                        records.file,
                        rows,
                        new JmhRow(
                                read,
                                Math.max(1, number.apply(header.find("Threads")).intValue()),
                                List.of(),
                                Map.of(),
                                null,
                                List.of()));
            }
            return records.warnings();
        }
    }
}
