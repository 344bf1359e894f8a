package dev.pgduel.report.render;

import static java.util.stream.Collectors.joining;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Writes the short form of a report for a terminal. */
public final class PlainText {
    private static final int WIDTH = 110;

    /** A screen of 25 lines, less three for the commands that follow an answer. Minor warnings are hidden to fit. */
    private static final int MOST_LINES = 22;

    /** More sets of settings than this would push the answer off the screen. */
    private static final int MOST_TO_PASTE = 2;

    private PlainText() {}

    /** A ranking with its warnings; or the details, of a report that ranks nobody. */
    public static String of(Report report) {
        if (!report.conclusion().ranks()) {
            return details(report, Report.Section::brief);
        }
        List<Block> toPaste = report.sections().stream()
                .filter(section -> section.role() == Report.Role.TO_PASTE)
                .flatMap(section -> section.blocks().stream())
                .toList();
        String settings = toPaste.size() > MOST_TO_PASTE
                ? "The settings to paste are on the page, and pgduel report prints them with --details.\n"
                : toPaste.stream().map(block -> "\n" + code((Block.Code) block)).collect(joining());
        String whole = conclusion(report.conclusion()) + everyWarning(report) + settings;
        List<Warning> needed = report.warnings().stream()
                .filter(warning -> !warning.kind().isAside())
                .toList();
        int asides = report.warnings().size() - needed.size();
        return asides == 0 || !settings.isEmpty() || whole.lines().count() <= MOST_LINES
                ? whole
                : conclusion(report.conclusion()) + warnings(needed) + "--details has "
                        + Numbers.count(asides, "more note") + ", of no bearing on these figures.\n";
    }

    private static String conclusion(Conclusion conclusion) {
        return "\n" + sentences(conclusion.opening()) + (conclusion.ranks() ? "\n" : "")
                + conclusion.tables().stream().map(table -> table(table) + "\n").collect(joining())
                + sentences(conclusion.closing());
    }

    private static String sentences(List<String> sentences) {
        return sentences.stream().map(sentence -> wrap(sentence, "")).collect(joining());
    }

    /** Every table that the terminal can show. */
    public static String details(Report report) {
        return details(report, section -> section.brief() || section.role() == Report.Role.DETAILS);
    }

    /** The order is the reverse of the page's, so the answer comes last, where the eye is when a run ends. */
    private static String details(Report report, Predicate<Report.Section> shown) {
        StringBuilder out = new StringBuilder(wrap(report.title(), "")).append(wrap(report.conditions(), ""));
        List<Report.Section> brief =
                new ArrayList<>(report.sections().stream().filter(shown).toList());
        Collections.reverse(brief);
        for (Report.Section section : brief) {
            String tables = section.blocks().stream()
                    .map(block -> block instanceof Table table
                            ? table(table)
                            : block instanceof Block.Code code ? code(code) : "")
                    .filter(text -> !text.isEmpty())
                    .collect(joining("\n"));
            out.append(tables.isEmpty() ? "" : "\n" + wrap(section.title(), "") + tables);
        }
        out.append(report.findings().isEmpty() ? "" : "\n");
        report.findings().forEach(finding -> out.append(wrap("- " + finding, "  ")));
        out.append(report.warnings().isEmpty() ? "" : "\n");
        return out + everyWarning(report) + conclusion(report.conclusion());
    }

    public static String everyWarning(Report report) {
        return warnings(report.warnings());
    }

    private static String warnings(List<Warning> warnings) {
        return warnings.stream().map(warning -> wrap(warning.labelled(), "  ")).collect(joining());
    }

    /** Neither wrapped nor indented, so that it can be pasted. */
    private static String code(Block.Code code) {
        return code.text().lines().map(line -> Printable.oneLine(line) + "\n").collect(joining());
    }

    private static String table(Table table) {
        List<List<String>> rows = new ArrayList<>(
                table.hasHeadings()
                        ? List.of(table.headings().stream()
                                .map(Table.Heading::text)
                                .toList())
                        : List.of());
        rows.addAll(table.rows());
        rows.replaceAll(row -> row.stream().map(Printable::oneLine).toList());
        String format = IntStream.range(0, table.headings().size())
                .mapToObj(column -> (table.headings().get(column).numeric() ? "%" : "%-")
                        + Math.min(
                                WIDTH,
                                rows.stream()
                                        .mapToInt(row ->
                                                Math.max(1, row.get(column).length()))
                                        .max()
                                        .orElse(1))
                        + "s")
                .collect(joining("  ", "  ", ""));
        return rows.stream()
                .map(row -> String.format(Locale.ROOT, format, row.toArray()).stripTrailing() + "\n")
                .collect(joining());
    }

    private static String wrap(String text, String indent) {
        return Printable.oneLine(text)
                        .replaceAll("\\G(?=.{" + WIDTH + "})(.{1," + (WIDTH - 2) + "}|\\S+) +", "$1\n" + indent)
                + "\n";
    }
}
