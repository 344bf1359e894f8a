package dev.pgduel.report.document;

import dev.pgduel.results.store.Warning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A document, before it has a format. All its strings are plain text.
 *
 * @param conditions one line on what was measured, and where
 * @param findings the sentences behind the conclusion, where no table gives them
 */
public record Report(
        String title,
        String conditions,
        Conclusion conclusion,
        List<String> findings,
        List<Warning> warnings,
        List<Section> sections) {
    /** A section's role, which decides where each format puts it. */
    public enum Role {
        PLAIN,
        /** The terminal shows it only when it is asked for details. */
        DETAILS,
        /** Text to paste. It belongs to the answer, so the terminal shows it unless it is long. */
        TO_PASTE,
        /** Its one chart supports the answer, and stands right below that with no heading. */
        LEADING_CHART
    }

    public Report {
        sections =
                sections.stream().filter(section -> !section.blocks().isEmpty()).toList();
    }

    /**
     * A heading with what stands under it. Tables and charts with nothing in them are dropped.
     *
     * @param brief whether the terminal shows its tables too
     * @param folded whether it is detail, which the page shows below the rest once it is opened
     */
    public record Section(Role role, String title, String note, boolean brief, boolean folded, List<Block> blocks) {
        public Section {
            List<Block> filled =
                    blocks.stream().filter(block -> !block.isEmpty()).toList();
            List<Chart> charts = filled.stream()
                    .filter(Chart.class::isInstance)
                    .map(Chart.class::cast)
                    .toList();
            // Charts that stand lined up in time show different things, even where their unit is the same.
            blocks = filled.stream()
                    .map(block -> block instanceof Chart chart
                                    && (chart.guides() == null || chart.guides().shadedBetween())
                            ? chart.onOneScaleWith(charts)
                            : block)
                    .toList();
        }

        public Section(String title, String note, boolean brief, List<Block> blocks) {
            this(Role.PLAIN, title, note, brief, blocks);
        }

        public Section(Role role, String title, String note, boolean brief, List<Block> blocks) {
            this(role, title, note, brief, false, blocks);
        }

        public Section fold() {
            return new Section(role, title, note, brief, true, blocks);
        }

        /** This section, for the terminal to show only when it is asked for details. */
        public Section asDetails() {
            return brief ? new Section(Role.DETAILS, title, note, false, true, blocks) : this;
        }

        public List<Chart> charts() {
            return blocks.stream()
                    .filter(Chart.class::isInstance)
                    .map(Chart.class::cast)
                    .toList();
        }

        private Section withoutCharts() {
            return new Section(
                    role,
                    title,
                    note,
                    brief,
                    folded,
                    blocks.stream().filter(block -> !(block instanceof Chart)).toList());
        }
    }

    /** The sections in the order of a page: the folded ones last. */
    public List<Section> inReadingOrder() {
        return sections.stream().sorted(Comparator.comparing(Section::folded)).toList();
    }

    /** The conclusion, as JSON gives it. */
    public List<String> answer() {
        return conclusion.sentences();
    }

    public List<Chart> charts() {
        return sections.stream().flatMap(section -> section.charts().stream()).toList();
    }

    /** This report with a gate's outcome before all else, and its checks as the first section. */
    public Report ledBy(List<String> outcome, Section checks) {
        return new Report(
                title,
                conditions,
                conclusion.ledBy(outcome),
                findings,
                warnings,
                Stream.concat(Stream.of(checks), sections.stream()).toList());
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
                conclusion,
                findings,
                all,
                sections.stream().map(Section::withoutCharts).toList());
    }
}
