package dev.pgduel.results.csv;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.SustainedRun;
import dev.pgduel.results.store.Window;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;

/** Writes the {@code results.csv} of a sustained run: one row for each window. */
public final class WindowsCsv {

    public static final String HEADER = "leg,contender,row,seconds,windowRows,windowSeconds,perSecond\n";

    private WindowsCsv() {}

    public static String of(SustainedRun run) {
        return run.legs().stream()
                .map(leg -> rows(leg, new Window(leg.number(), 0, 0, null), run.windowsOf(leg)))
                .collect(joining("", HEADER, ""));
    }

    /** The rows of the windows that follow one. */
    public static String rows(Leg leg, Window previous, List<Window> windows) {
        StringWriter out = new StringWriter();
        String label = ResultsCsv.inert(leg.label());
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out)) {
            Window before = previous;
            for (Window window : windows) {
                long rows = window.row() - before.row();
                long nanos = window.nanos() - before.nanos();
                csv.writeRecord(
                        Integer.toString(leg.number()),
                        label,
                        Long.toString(window.row()),
                        seconds(window.nanos()),
                        Long.toString(rows),
                        seconds(nanos),
                        BigDecimal.valueOf(Math.round(rows * 1e11 / nanos), 2).toPlainString());
                before = window;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    private static String seconds(long nanos) {
        return BigDecimal.valueOf(nanos / 1_000, 6).toPlainString();
    }
}
