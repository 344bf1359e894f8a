package dev.pgduel.report.read;

import dev.pgduel.results.input.Layout;
import dev.pgduel.results.input.Records;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Reads a JTL that is CSV. */
final class JtlCsv {
    private static final List<String> COLUMNS = List.of(
            "timeStamp", "elapsed", "label", "success", "responseCode", "responseMessage", "SampleCount", "ErrorCount");
    /** Where JMeter puts those columns by default, for a file with no header. */
    private static final int[] DEFAULT_PLACES = {0, 1, 2, 7, 3, 4, -1, -1};

    private JtlCsv() {}

    static List<Warning> read(Layout layout, Consumer<JtlSample> sink) throws IOException {
        try (Records records = new Records(layout)) {
            Records.Row first = records.header();
            boolean bare = layout.kind() == Layout.Kind.JTL_BARE;
            int[] at = bare
                    ? DEFAULT_PLACES
                    : COLUMNS.stream().mapToInt(first::find).toArray();
            if (at[2] < 0 || at[3] < 0) {
                throw records.file.problem(
                        first.line(), "a JTL needs the columns label and success. Have JMeter save them.");
            }
            int width = bare ? Math.max(first.filled(), at[3] + 1) : first.filled();
            for (Records.Row row = bare ? first : records.next(); row != null; row = records.next()) {
                if (row.get(at[0]).equalsIgnoreCase(COLUMNS.get(0))) {
                    continue; // The header again, where files were joined.
                }
                JtlSample sample;
                try {
                    if (row.size() < width || (row.size() > first.size() && !bare && row.filled() > first.size())) {
                        throw new IllegalArgumentException(
                                "it has " + Numbers.count(row.size(), "value") + " where " + width + " are due");
                    }
                    sample = JtlSample.parse(
                            row.get(at[0]),
                            row.get(at[1]),
                            row.get(at[2]),
                            row.get(at[3]),
                            row.get(at[4]),
                            row.get(at[5]),
                            row.get(at[6]),
                            row.get(at[7]));
                } catch (IllegalArgumentException e) {
                    records.reject(
                            row,
                            e.getMessage()
                                    + (bare
                                            ? ". With no header, JMeter's default columns are assumed: add the header line."
                                            : ". Fix the line, or remove it."));
                    continue;
                }
                sink.accept(sample);
            }
            return records.warnings();
        }
    }
}
