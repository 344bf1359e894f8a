package dev.pgduel.analysis.report;

import dev.pgduel.format.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A document, before it has a format. All its strings are plain text.
 *
 * @param conditions one line on what was measured, and where
 * @param answer the conclusion, in a few sentences
 * @param findings the sentences behind it
 * @param headline for a run that ranks contenders, the same conclusion as a table
 */
public record Report(
        String title,
        String conditions,
        List<String> answer,
        List<String> findings,
        List<Warning> warnings,
        List<Section> sections,
        @Nullable Headline headline) {

    public Report(
            String title,
            String conditions,
            List<String> answer,
            List<String> findings,
            List<Warning> warnings,
            List<Section> sections) {
        this(title, conditions, answer, findings, warnings, sections, null);
    }

    public Report {
        sections =
                sections.stream().filter(section -> !section.blocks().isEmpty()).toList();
    }

    /**
     * A heading with what stands under it. Tables and charts with nothing in them are dropped.
     *
     * @param brief whether the terminal shows its tables too
     */
    public record Section(String title, String note, boolean brief, List<Block> blocks) {
        public Section {
            blocks = blocks.stream().filter(block -> !block.isEmpty()).toList();
        }

        public List<Chart> charts() {
            return blocks.stream()
                    .filter(Chart.class::isInstance)
                    .map(Chart.class::cast)
                    .toList();
        }
    }

    public List<Chart> charts() {
        return sections.stream().flatMap(section -> section.charts().stream()).toList();
    }

    /** This report with more sentences at the end of its answer. */
    public Report endingWith(List<String> more) {
        UnaryOperator<List<String>> longer =
                lines -> Stream.concat(lines.stream(), more.stream()).toList();
        return new Report(
                title,
                conditions,
                longer.apply(answer),
                findings,
                warnings,
                sections,
                headline == null
                        ? null
                        : new Headline(
                                headline.title(),
                                headline.ranking(),
                                headline.scripts(),
                                longer.apply(headline.notes()),
                                headline.resumeRounds()));
    }

    /** This report for a JVM that cannot draw, with a warning that says how to get the charts. */
    public Report withoutCharts() {
        List<Warning> all = new ArrayList<>(warnings);
        all.add(
                new Warning(
                        Warning.Kind.SKIPPED,
                        "The charts are missing, because this JVM finds no fonts. Install fontconfig and a font, then run pgduel report again."));
        return new Report(
                title,
                conditions,
                answer,
                findings,
                all,
                sections.stream()
                        .map(section -> new Section(
                                section.title,
                                section.note,
                                section.brief,
                                section.blocks.stream()
                                        .filter(block -> !(block instanceof Chart))
                                        .toList()))
                        .toList(),
                headline);
    }
}
