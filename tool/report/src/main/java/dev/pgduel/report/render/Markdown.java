package dev.pgduel.report.render;

import static java.util.stream.Collectors.joining;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Flame;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes a report as GitHub's Markdown. */
public final class Markdown {
    private Markdown() {}

    /** The whole report. Charts are links to the files beside it, if those are written. */
    public static String of(Report report, boolean withCharts) {
        List<String> parts = new ArrayList<>(List.of("# " + escape(report.title()), escape(report.conditions())));
        Conclusion conclusion = report.conclusion();
        conclusion.opening().forEach(sentence -> parts.add("**" + escape(sentence) + "**"));
        conclusion.tables().forEach(table -> parts.add(block(table)));
        conclusion
                .closing()
                .forEach(sentence -> parts.add(conclusion.ranks() ? escape(sentence) : "**" + escape(sentence) + "**"));
        report.warnings().forEach(warning -> parts.add("> " + escape(warning.labelled())));
        parts.add(report.findings().stream()
                .map(finding -> "- " + escape(finding))
                .collect(joining("\n")));
        for (Report.Section section : report.inReadingOrder()) {
            List<String> blocks = section.blocks().stream()
                    .filter(block -> !(block instanceof Chart) || (withCharts && !section.folded()))
                    .map(block -> block instanceof Table table ? varying(table.varying()) : block(block))
                    .toList();
            if (section.folded() && !blocks.isEmpty()) {
                // The notes on the method are left to the page, so that this fits a pull request.
                parts.add("<details><summary>"
                        + Printable.oneLine(section.title())
                                .replace("&", "&amp;")
                                .replace("<", "&lt;") + "</summary>");
                parts.addAll(blocks);
                parts.add("</details>");
            } else if (!blocks.isEmpty()) {
                parts.addAll(
                        section.role() == Report.Role.LEADING_CHART
                                ? List.of()
                                : List.of("## " + escape(section.title()), escape(section.note())));
                parts.addAll(blocks);
            }
        }
        return parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n", "", "\n"));
    }

    private static String varying(Table.Varying varying) {
        return ((varying.table().isEmpty() ? "" : block(varying.table())) + "\n\n" + escape(varying.caption())).strip();
    }

    private static String block(Block block) {
        if (block instanceof Chart chart) {
            return "![" + escape(chart.title()) + "](" + chart.name() + ".svg)";
        }
        if (block instanceof Flame flame) {
            return "- " + escape(flame.title());
        }
        if (block instanceof Block.Code code) {
            int longestRun = Pattern.compile("`+")
                    .matcher(code.text())
                    .results()
                    .mapToInt(run -> run.group().length())
                    .max()
                    .orElse(0);
            String fence = "`".repeat(Math.max(3, longestRun + 1));
            return fence + "\n" + code.text().strip() + "\n" + fence;
        }
        Table table = (Table) block;
        return row(table.headings().stream().map(heading -> escape(heading.text())))
                + "\n" + row(table.headings().stream().map(heading -> heading.numeric() ? "---:" : "---"))
                + table.rows().stream()
                        .map(row -> "\n" + row(row.stream().map(Markdown::escape)))
                        .collect(joining());
    }

    private static String row(Stream<String> cells) {
        return cells.collect(joining(" | ", "| ", " |"));
    }

    private static String escape(String text) {
        return Printable.oneLine(text)
                .strip()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("[\\\\`*_\\[\\]|~#$@]|:(?=//)|(?<=www)\\.|^[-+](?=.)|(?<=^\\d{1,9})[.)](?= )", "\\\\$0");
    }
}
