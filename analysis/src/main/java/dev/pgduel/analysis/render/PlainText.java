package dev.pgduel.analysis.render;

import static java.util.stream.Collectors.joining;

import dev.pgduel.analysis.report.Block;
import dev.pgduel.analysis.report.Report;
import dev.pgduel.analysis.report.Table;
import dev.pgduel.format.text.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes the brief of a report for a terminal. */
public final class PlainText {
    private static final int WIDTH = 110;

    private PlainText() {}

    /** The order is the reverse of the page's, so the answer comes last, where the eye is when a run ends. */
    public static String of(Report report) {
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
        report.warnings()
                .forEach(warning -> out.append(wrap("Warning (" + warning.kind() + "): " + warning.message(), "  ")));
        out.append('\n');
        report.answer().forEach(sentence -> out.append(wrap(sentence, "")));
        return out.toString();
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
                List.of(table.headings().stream().map(Table.Heading::text).toList()));
        rows.addAll(table.rows());
        rows.replaceAll(row -> row.stream().map(Printable::oneLine).toList());
        String format = IntStream.range(0, table.headings().size())
                .mapToObj(column -> (table.headings().get(column).numeric() ? "%" : "%-")
                        + Math.min(
                                WIDTH,
                                rows.stream()
                                        .mapToInt(row -> row.get(column).length())
                                        .max()
                                        .orElse(1)) + "s")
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
