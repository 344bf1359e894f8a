package dev.pgduel.analysis.render;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.pgduel.analysis.report.Block;
import dev.pgduel.analysis.report.Headline;
import dev.pgduel.analysis.report.Report;
import dev.pgduel.analysis.report.Table;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.format.text.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes the short form of a report for a terminal. */
public final class PlainText {
    private static final int WIDTH = 110;

    /** A screen of 25 lines, less three for the commands that follow an answer. */
    private static final int MOST_LINES = 22;

    private PlainText() {}

    /** A run's headline with its warnings, in one screen; or the details, of a report that has no headline. */
    public static String of(Report report) {
        Headline headline = report.headline();
        if (headline == null) {
            return details(report);
        }
        String answer = headline(headline);
        List<String> warnings =
                report.warnings().stream()
                        .collect(groupingBy(Warning::kind, LinkedHashMap::new, toList()))
                        .values()
                        .stream()
                        .map(same -> wrap(
                                "Warning (" + same.get(0).kind() + "): "
                                        + same.get(0).message()
                                        + (same.size() == 1
                                                ? ""
                                                : " --details has " + (same.size() - 1) + " more like it."),
                                "  "))
                        .toList();
        int shown = warnings.size();
        while (shown > 0 && (answer + warnings(warnings, shown)).lines().count() > MOST_LINES) {
            shown--;
        }
        return answer + warnings(warnings, shown);
    }

    private static String warnings(List<String> all, int shown) {
        return String.join("", all.subList(0, shown))
                + (shown == all.size()
                        ? ""
                        : "Read " + Numbers.count(all.size() - shown, "more warning") + " with --details.\n");
    }

    private static String headline(Headline headline) {
        return "\n" + wrap(headline.title(), "") + "\n" + table(headline.ranking()) + "\n"
                + (headline.scripts().isEmpty() ? "" : table(headline.scripts()) + "\n")
                + headline.notes().stream().map(note -> wrap(note, "")).collect(joining());
    }

    /** The order is the reverse of the page's, so the answer comes last, where the eye is when a run ends. */
    public static String details(Report report) {
        StringBuilder out = new StringBuilder(wrap(report.title(), "")).append(wrap(report.conditions(), ""));
        List<Report.Section> brief = new ArrayList<>(
                report.sections().stream().filter(Report.Section::brief).toList());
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
        out.append(everyWarning(report)).append('\n');
        report.answer().forEach(sentence -> out.append(wrap(sentence, "")));
        return out + (report.headline() == null ? "" : headline(report.headline()));
    }

    public static String everyWarning(Report report) {
        return report.warnings().stream()
                .map(warning -> wrap("Warning (" + warning.kind() + "): " + warning.message(), "  "))
                .collect(joining());
    }

    /** Not wrapped, so that it can be pasted. */
    private static String code(Block.Code code) {
        return code.text()
                .lines()
                .map(line -> "  " + Printable.oneLine(line) + "\n")
                .collect(joining());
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
