package dev.pgduel.report.read;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.document.Chart;
import dev.pgduel.results.input.Layout;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Passwords;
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
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Summarises JTLs. Files that overlap in time are parts of one test, and each test is a round. */
final class JtlAnalysis {
    static final String TOTAL = "Total";
    /** The key of all transactions together. A label is stripped, so none can be this. */
    private static final String TRANSACTIONS = " ";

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
            // A file of transactions alone has nothing that they would count twice.
            JtlTally transactions = tallies.remove(TRANSACTIONS);
            if (transactions != null) {
                tallies.putIfAbsent(TOTAL, transactions);
            }
            jtl.byFile.add(tallies);
        }
        List<List<Map<String, JtlTally>>> tests = jtl.tests();
        if ((long) tests.size() * jtl.labels.size() > RateTable.MOST_VALUES) {
            throw new UnusableFileException("These files are past the limit of " + Numbers.plain(RateTable.MOST_VALUES)
                    + " pairs of label and test. Name fewer of them.");
        }
        List<Cell> cells = Stream.concat(jtl.labels.stream(), Stream.of(TOTAL))
                .flatMap(label -> cell(label, tests).stream())
                .toList();
        FileReport.baseline(files, cells, baseline);
        Comparisons.idleSamples(cells, "test").ifPresent(warnings::add);
        if (jtl.byFile.stream().flatMap(tallies -> tallies.values().stream()).anyMatch(tally -> tally.summed)) {
            warnings.add(
                    new Warning(
                            Warning.Kind.SAMPLED,
                            "Some lines stand for several samples, so those labels have a mean but no percentiles. For those, run JMeter with mode=StrippedBatch."));
        }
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
        long start = sample.timestampMillis() - (timestampsAreEnds ? sample.eachMillis() : 0);
        String label = sample.label().equals(TOTAL) ? TOTAL + " (label)" : sample.label();
        if (labels.add(label) && (labels.size() > MOST_LABELS || label.length() > 4_096)) {
            throw new UnusableFileException(file.path() + ": it is past the limit of " + Numbers.plain(MOST_LABELS)
                    + " distinct labels of up to 4,096 characters. Name samplers without the values that vary.");
        }
        if (tallies.computeIfAbsent(label, absent -> new JtlTally()).add(start, sample) && ++times > MOST_TIMES) {
            throw new UnusableFileException(file.path() + ": it is past the limit of " + Numbers.plain(MOST_TIMES)
                    + " distinct pairs of label and time. Split it by label.");
        }
        tallies.computeIfAbsent(sample.isTransaction() ? TRANSACTIONS : TOTAL, absent -> new JtlTally())
                .add(start, sample);
        if (!sample.isTransaction()) {
            long second = (start + sample.eachMillis()) / 1_000;
            timeline.add(TOTAL, second, sample.count());
            if (sample.errors() > 0) {
                timeline.add("errors", second, sample.errors());
            }
        }
    }

    /** The files of each test, in the order of time. A file with no sample is a test that did nothing, and comes last. */
    private List<List<Map<String, JtlTally>>> tests() {
        ToLongFunction<Map<String, JtlTally>> start = file -> file.values().stream()
                .mapToLong(tally -> tally.firstStart)
                .min()
                .orElse(Long.MAX_VALUE);
        List<List<Map<String, JtlTally>>> tests = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (Map<String, JtlTally> file :
                byFile.stream().sorted(Comparator.comparingLong(start)).toList()) {
            if (start.applyAsLong(file) >= end) {
                tests.add(new ArrayList<>());
            }
            tests.get(tests.size() - 1).add(file);
            end = Math.max(
                    end,
                    file.values().stream()
                            .mapToLong(tally -> tally.lastEnd)
                            .max()
                            .orElse(end));
        }
        return tests;
    }

    private static Optional<Cell> cell(String label, List<List<Map<String, JtlTally>>> tests) {
        JtlTally whole = new JtlTally();
        List<Cell.Round> rounds = new ArrayList<>();
        for (List<Map<String, JtlTally>> test : tests) {
            JtlTally part = new JtlTally();
            test.stream().map(file -> file.get(label)).filter(Objects::nonNull).forEach(part::addAll);
            whole.addAll(part);
            rounds.add(
                    part.isEmpty()
                            ? new Cell.Round(
                                    rounds.size() + 1, 0.0, null, new Figures(0L, 0L, Latency.NONE, Figures.Cost.NONE))
                            : new Cell.Round(rounds.size() + 1, part.perSecond(), null, part.figures()));
        }
        return whole.isEmpty()
                ? Optional.empty()
                : Optional.of(Cell.ofRounds(Passwords.hide(label), Point.NONE, null, whole.figures(), rounds));
    }
}
