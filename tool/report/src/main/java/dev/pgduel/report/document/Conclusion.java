package dev.pgduel.report.document;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a report concludes. The screen, the page, Markdown and JSON each render this one value.
 *
 * @param cautions what must be known before the ranking is read
 * @param ranking a row for each contender, the best first; empty where nothing is ranked
 * @param scripts for a mix, each script's p99; otherwise empty
 * @param findings what follows from the ranking, or else the whole conclusion
 * @param notes how to read the ranking, and last what to choose
 * @param resumeRounds the rounds in all that would likely settle what is inconclusive, if more would help
 */
public record Conclusion(
        List<String> cautions,
        String title,
        Table ranking,
        Table scripts,
        List<String> findings,
        List<String> notes,
        @Nullable Integer resumeRounds) {
    /** A conclusion that ranks nobody. */
    public static Conclusion of(List<String> sentences) {
        return new Conclusion(List.of(), "", Table.EMPTY, Table.EMPTY, sentences, List.of(), null);
    }

    public boolean ranks() {
        return !ranking.isEmpty();
    }

    /** The sentences that stand above the tables. */
    public List<String> opening() {
        return ranks() ? joined(cautions, List.of(title)) : cautions;
    }

    public List<Table> tables() {
        return Stream.of(ranking, scripts).filter(table -> !table.isEmpty()).toList();
    }

    /** The sentences that stand below them. */
    public List<String> closing() {
        return joined(findings, notes);
    }

    /** All of it as sentences, with what matters most first. */
    public List<String> sentences() {
        List<String> rows = ranks() ? joined(List.of(title), ranking.sentences()) : List.of();
        return Stream.of(cautions, findings, rows, notes).flatMap(List::stream).toList();
    }

    /** A gate says for itself whether more rounds would help. */
    Conclusion ledBy(List<String> outcome) {
        return new Conclusion(joined(outcome, cautions), title, ranking, scripts, findings, notes, null);
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
