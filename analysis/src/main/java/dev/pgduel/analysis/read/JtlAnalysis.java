package dev.pgduel.analysis.read;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.report.Chart;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Point;
import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.format.text.Passwords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works JTLs out. Files that overlap in time are parts of one test; files that do not are its rounds. */
final class JtlAnalysis {
    static final String TOTAL = "Total";
    static final int MOST_LABELS = 10_000;
    /** Pairs of a label and a time in milliseconds. This many fit a heap of 256 MB. */
    static final int MOST_TIMES = 2_000_000;

    private final boolean timestampsAreEnds;
    private final List<Map<String, JtlTally>> byFile = new ArrayList<>();
    private final Set<String> labels = new LinkedHashSet<>();
    private final Timeline timeline = new Timeline(1);
    private int times;

    private JtlAnalysis(boolean timestampsAreEnds) {
        this.timestampsAreEnds = timestampsAreEnds;
    }

    static Analysis of(List<Layout> files, @Nullable String baseline, boolean timestampsAreEnds) throws IOException {
        JtlAnalysis jtl = new JtlAnalysis(timestampsAreEnds);
        List<Warning> warnings = new ArrayList<>();
        for (Layout file : files) {
            Map<String, JtlTally> tallies = new HashMap<>();
            warnings.addAll(Jtl.read(file, sample -> jtl.add(file, tallies, sample)));
            jtl.byFile.add(tallies);
        }
        List<Cell> cells = Stream.concat(jtl.labels.stream(), Stream.of(TOTAL))
                .flatMap(label -> jtl.cell(label).stream())
                .toList();
        FileReport.baseline(files, cells, baseline);
        Chart overTime = jtl.timeline.chart(
                "throughput",
                "Requests over time",
                "requests a second",
                Chart.Kind.LINE,
                label -> label.equals(TOTAL) ? cells.size() - 1 : Chart.GREY);
        return FileReport.ofLog(
                files,
                Summary.of("jtl", null, cells, List.of(), warnings),
                "sample",
                "Percentiles are over all samples, failed ones too, in whole"
                        + " milliseconds. Timestamps were read as "
                        + (timestampsAreEnds ? "ends." : "starts; give --timestamps end if JMeter wrote ends."),
                List.of(overTime));
    }

    private void add(Layout file, Map<String, JtlTally> tallies, JtlSample sample) {
        if (sample.isEmptyTransaction()) {
            return;
        }
        long start = sample.timestampMillis() - (timestampsAreEnds ? sample.elapsedMillis() : 0);
        String label = sample.label().equals(TOTAL) ? TOTAL + " (label)" : sample.label();
        if (labels.add(label) && (labels.size() > MOST_LABELS || label.length() > 4_096)) {
            throw new UnusableFileException(file.path() + ": it is past the limit of " + Numbers.plain(MOST_LABELS)
                    + " distinct labels of up to 4,096 characters. Name samplers without the values that vary.");
        }
        if (tallies.computeIfAbsent(label, absent -> new JtlTally()).add(start, sample) && ++times > MOST_TIMES) {
            throw new UnusableFileException(file.path() + ": it is past the limit of " + Numbers.plain(MOST_TIMES)
                    + " distinct pairs of label and time. Split it by label.");
        }
        if (!sample.isTransaction()) {
            tallies.computeIfAbsent(TOTAL, absent -> new JtlTally()).add(start, sample);
            long second = (start + sample.elapsedMillis()) / 1_000;
            timeline.add(TOTAL, second, 1);
            if (!sample.success()) {
                timeline.add("errors", second, 1);
            }
        }
    }

    private Optional<Cell> cell(String label) {
        List<JtlTally> parts = byFile.stream()
                .map(tallies -> tallies.get(label))
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(part -> part.firstStart))
                .toList();
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        JtlTally whole = new JtlTally();
        boolean overlap = false;
        for (JtlTally part : parts) {
            overlap |= part.firstStart < whole.lastEnd;
            whole.addAll(part);
        }
        List<Cell.Round> rounds = new ArrayList<>();
        for (JtlTally part : overlap ? List.of(whole) : parts) {
            if (part.perSecond() != null) {
                rounds.add(new Cell.Round(rounds.size() + 1, part.perSecond(), null, part.figures()));
            }
        }
        return Optional.of(Cell.ofRounds(Passwords.hide(label), Point.NONE, null, whole.figures(), rounds));
    }
}
