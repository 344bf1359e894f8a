package dev.pgduel.report.read;

import static java.util.Objects.requireNonNull;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.comparison.Sentences;
import dev.pgduel.report.comparison.SummarySections;
import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Report;
import dev.pgduel.results.input.Layout;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Lead;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the cells that were read from another tool's files into a summary and a report. */
final class FileReport {
    private FileReport() {}

    /** The chosen contender, or the first. It also refuses files that held no result. */
    static String baseline(List<Layout> files, List<Cell> cells, @Nullable String chosen) {
        if (cells.isEmpty()) {
            throw new UnusableFileException(
                    names(files) + " holds no whole result. Check that the tool ran, and finished writing it.");
        }
        return chosen == null
                ? cells.get(0).contender()
                : RunSummary.baseline(
                        chosen, cells.stream().map(Cell::contender).distinct().toList());
    }

    /** Compares contenders, and says so where they have too few samples for a verdict. */
    static Summary compared(
            String source,
            List<Cell> cells,
            boolean paired,
            String baseline,
            String samples,
            List<Warning> warnings,
            UnaryOperator<Comparison> finish) {
        Comparisons all = Comparisons.ofRates(cells, paired);
        List<Comparison> comparisons =
                all.against(baseline).stream().map(finish).toList();
        List<Cell> sampled =
                cells.stream().filter(cell -> !cell.rounds().isEmpty()).toList();
        long few = sampled.stream()
                .filter(cell -> cell.rounds().size() < Verdict.LEAST_SAMPLES)
                .count();
        List<String> labels = sampled.stream().map(Cell::contender).distinct().toList();
        // Ranking takes every pair, which is slow and says little past a few dozen contenders.
        List<Lead> leads = few > 0 || labels.size() < 2 || labels.size() > 50
                ? List.of()
                : all.points().stream()
                        .flatMap(point -> Lead.among(labels, point, all, comparisons).stream())
                        .toList();
        Summary summary = Summary.of(source, baseline, cells, comparisons, leads, warnings);
        return few == 0
                ? summary
                : summary.with(new Warning(
                        Warning.Kind.TOO_FEW_SAMPLES,
                        few + " of " + Numbers.count(sampled.size(), "measurement") + " have too few " + samples
                                + " for a verdict, which needs " + Verdict.LEAST_SAMPLES + "."));
    }

    /** The report of a source whose contenders are compared. */
    static Analysis of(
            List<Layout> files, Summary read, String rateNote, String latencyNote, List<Report.Section> first) {
        Summary summary = checkNames(read);
        Sentences sentences = new Sentences(summary);
        List<String> answer = sentences.winners();
        if (answer.isEmpty()) {
            answer = List.of(
                    summary.has(Warning.Kind.TOO_FEW_SAMPLES)
                            ? "There is no verdict: the file has too few samples to tell a difference from noise."
                            : summary.comparisons().isEmpty()
                                    ? summary.labels().size() == 1
                                            ? "There is one contender, so there is nothing to compare."
                                            : "Nothing is compared, because no other contender shares the mode, threads and parameters of "
                                                    + summary.baseline() + ". Run them with the same ones."
                                    : "Each contender is compared with " + summary.baseline() + " below.");
        }
        List<Report.Section> sections = Stream.concat(
                        first.stream(), SummarySections.of(summary, rateNote, latencyNote).stream())
                .toList();
        return new Analysis(
                summary,
                new Report(
                        "pgduel report: " + names(files),
                        Numbers.count(summary.cells().size(), "measurement") + "; baseline " + summary.baseline(),
                        Conclusion.of(answer),
                        sentences.regressions(),
                        summary.warnings(),
                        sections),
                Map.of());
    }

    /** The report of a load tool's log, whose labels are parts of one test and not rivals. */
    static Analysis ofLog(List<Layout> files, Summary read, String call, String note, List<Block> overTime) {
        Summary summary = checkNames(read);
        Cell total = summary.cells().get(summary.cells().size() - 1);
        Figures figures = total.figures();
        String answer = total.contender() + ": " + Numbers.count(requireNonNull(figures.calls()), call)
                + (total.perSecond() == null
                        ? ""
                        : " at " + Numbers.plain(total.perSecond().estimate()) + " a second")
                + ", with " + Numbers.count(requireNonNull(figures.errors()), "error")
                + (figures.latency().meanMicros() == null
                        ? ""
                        : " and a mean of " + Numbers.micros(figures.latency().meanMicros()))
                + ".";
        String sure = total.rounds().size() > 1
                ? "The files are " + total.rounds().size()
                        + " separate tests, which are the samples behind each interval."
                : "One test is one sample, so there is no interval and no verdict. To compare, put three or more tests on each side of pgduel diff.";
        List<Report.Section> sections = new ArrayList<>(List.of(new Report.Section(
                "Over time", "The first and last points may cover only part of their interval.", false, overTime)));
        sections.addAll(SummarySections.ofLog(summary, note));
        return new Analysis(
                summary,
                new Report(
                        "pgduel report: " + names(files),
                        note,
                        Conclusion.of(List.of(answer, sure)),
                        List.of(),
                        summary.warnings(),
                        sections),
                Map.of());
    }

    private static Summary checkNames(Summary summary) {
        return summary.labels().stream().noneMatch(label -> label.contains("\uFFFD"))
                ? summary
                : summary.with(
                        new Warning(
                                Warning.Kind.NOT_UTF8,
                                "Some names are not UTF-8, and show \uFFFD for what could not be read. Save the file as UTF-8."));
    }

    private static String names(List<Layout> files) {
        return files.get(0).path().getFileName() + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more");
    }
}
