package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Comparison;
import dev.pgduel.analysis.summary.Figures;
import dev.pgduel.analysis.summary.Lead;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Says in plain words what a summary shows, and no more than it shows. */
public final class Sentences {
    private static final int MOST_SENTENCES = 40;

    private final Summary summary;

    public Sentences(Summary summary) {
        this.summary = summary;
    }

    /** Who to pick, and how sure that is. */
    public List<String> answer() {
        List<String> sentences = new ArrayList<>();
        boolean pipeliningLeads = false;
        for (Lead lead : overall(summary.leads())) {
            sentences.add(under(lead.point(), lead(lead)));
            if (summary.footprint(lead.leader())
                    .filter(Summary.Footprint::pipelined)
                    .isPresent()) {
                pipeliningLeads = true;
                summary.unpipelinedLeads().stream()
                        .filter(other -> other.point().equals(lead.point()))
                        .forEach(other -> sentences.add("Without pipelining, " + lead(other)));
            }
        }
        if (sentences.isEmpty()
                && !summary.leads().isEmpty()
                && !summary.contenders().isEmpty()) {
            sentences.add(lead(summary.leads().get(0)));
        }
        if (pipeliningLeads) {
            sentences.add("Pipelining queues calls on one connection, so one slow query delays all those behind it."
                    + " Pick it only where every query is cheap.");
        }
        if (summary.has(Warning.Kind.CONTROL_DIFFERS)) {
            sentences.add(0, "Do not act on this run: its control differs from its own baseline.");
        }
        return sentences;
    }

    private static List<Lead> overall(List<Lead> leads) {
        return leads.stream()
                .filter(lead -> lead.point().threads() == null && lead.overNext() != null)
                .limit(MOST_SENTENCES)
                .toList();
    }

    private String lead(Lead lead) {
        Comparison next = lead.overNext();
        if (next == null) {
            return lead.leader() + " is the only contender.";
        }
        if (!lead.tiedWith().isEmpty()) {
            return lead.leader() + " measured highest, but is not shown to be faster than "
                    + Numbers.list(lead.tiedWith()) + ": there is no clear winner. Against " + next.baseline()
                    + " it ran at " + ratio(next) + ".";
        }
        Comparison shown = summary.comparison(lead.leader(), lead.point()).orElse(next);
        return lead.leader() + " is the fastest, at " + ratio(shown) + " the rate of " + shown.baseline() + ".";
    }

    /** A sentence or two for each comparison with the baseline, and then what the control showed. */
    public List<String> findings() {
        List<String> sentences = new ArrayList<>();
        for (Comparison overall : summary.comparisons()) {
            // Under three samples there is no verdict to put into words, and the table has the ratio.
            if (overall.threads() == null
                    && overall.rate() == null
                    && overall.ratio() != null
                    && overall.samples() >= Verdict.LEAST_SAMPLES
                    && sentences.size() < MOST_SENTENCES) {
                sentences.add(under(
                        overall.point(),
                        overall.contender().equals(Manifest.CONTROL)
                                ? control(overall)
                                : compared(overall) + byThreads(overall) + regression(overall) + cost(overall)));
            }
        }
        summary.cells().stream()
                .filter(cell -> cell.rate() == null
                        && cell.threads() != null
                        && cell.pool() != null
                        && cell.threads() > cell.pool())
                .findFirst()
                .ifPresent(
                        cell -> sentences.add(
                                "Threads beyond the pool size"
                                        + (summary.cells().stream()
                                                                .map(Cell::pool)
                                                                .filter(Objects::nonNull)
                                                                .distinct()
                                                                .count()
                                                        == 1
                                                ? " of " + cell.pool()
                                                : "")
                                        + " measure queueing for the pool, not more work at the server, unless the contender pipelines."));
        return sentences;
    }

    private static String compared(Comparison overall) {
        String ratio = ratio(overall);
        if (overall.dependsOnLoad()) {
            return overall.contender() + " against " + overall.baseline()
                    + " depends on load. Its mean over the thread counts is " + ratio + ".";
        }
        return switch (overall.verdict()) {
            case FASTER, SLOWER ->
                overall.contender() + " is " + overall.verdict() + " than " + overall.baseline() + " overall: " + ratio
                        + ".";
            case EQUIVALENT ->
                overall.contender() + " is equivalent to " + overall.baseline() + " overall, within 5%: " + ratio + ".";
            case INCONCLUSIVE ->
                overall.contender() + " against " + overall.baseline() + " is inconclusive overall: " + ratio + "."
                        + (overall.moreRounds() == null
                                ? ""
                                : " About " + Numbers.count(overall.moreRounds(), "more round") + " would settle it.");
        };
    }

    private String byThreads(Comparison overall) {
        Map<Verdict, List<Integer>> threads = new EnumMap<>(Verdict.class);
        for (Comparison each : summary.comparisons()) {
            if (each.isPartOf(overall)) {
                threads.computeIfAbsent(each.verdict(), absent -> new ArrayList<>())
                        .add(each.threads());
            }
        }
        if (threads.values().stream().mapToInt(List::size).sum() < 2) {
            return "";
        }
        Function<Verdict, String> word =
                verdict -> verdict == Verdict.INCONCLUSIVE ? "no clear difference" : verdict.toString();
        return " By thread count: "
                + threads.entrySet().stream()
                        .map(group -> word.apply(group.getKey()) + " at "
                                + (threads.size() == 1 ? "each" : Numbers.list(group.getValue())))
                        .collect(joining("; "))
                + ".";
    }

    private static String regression(Comparison overall) {
        Comparison.Regression line = overall.regression();
        return line == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        " A regression over all rows gives %s = %.2f + %.4f x %s, which reads as %s %s; but a"
                                + " slope ignores its intercept, so the paired ratio is the figure to quote.",
                        overall.contender(),
                        line.intercept(),
                        line.slope(),
                        overall.baseline(),
                        Numbers.percent(Math.abs(line.slope() - 1)),
                        line.slope() >= 1 ? "faster" : "slower");
    }

    private String cost(Comparison overall) {
        List<Cell> own = summary.cellsOf(overall.contender(), overall.point());
        List<Cell> base = summary.cellsOf(overall.baseline(), overall.point());
        List<String> parts = new ArrayList<>();
        double cpu = Tables.mean(own, Figures.Cost::cpuMicrosPerCall);
        if (!Double.isNaN(cpu)) {
            parts.add("CPU " + Numbers.micros(cpu) + " a call against "
                    + Numbers.micros(Tables.mean(base, Figures.Cost::cpuMicrosPerCall)));
            parts.add(Numbers.plain(Tables.mean(own, Figures.Cost::bytesPerCall)) + " bytes a call against "
                    + Numbers.plain(Tables.mean(base, Figures.Cost::bytesPerCall)));
        }
        resident(overall.contender())
                .ifPresent(memory -> resident(overall.baseline())
                        .ifPresent(other -> parts.add(memory + " resident against " + other)));
        Cell busiest = own.get(own.size() - 1);
        Double tail = busiest.figures().latency().p99Micros();
        if (tail != null && busiest.threads() != null) {
            String at =
                    "p99 at " + Numbers.count(busiest.threads(), "thread") + " " + Numbers.micros(tail) + " against ";
            base.stream()
                    .filter(cell -> cell.point().equals(busiest.point()))
                    .map(cell -> cell.figures().latency().p99Micros())
                    .filter(Objects::nonNull)
                    .forEach(other -> parts.add(at + Numbers.micros(other)));
        }
        return parts.isEmpty() ? "" : " Its cost: " + String.join(", ", parts) + ".";
    }

    private Optional<String> resident(String contender) {
        return summary.footprint(contender)
                .map(Summary.Footprint::residentBytes)
                .map(Numbers::megabytes);
    }

    private String control(Comparison control) {
        return "The control, a second copy of the run's baseline, ran at " + ratio(control) + " the rate of "
                + control.baseline() + (control.verdict().differs() ? "." : ": a gap of that size is noise.");
    }

    private String under(Point conditions, String sentence) {
        return summary.conditions().size() > 1 ? "With " + conditions.conditions() + ": " + sentence : sentence;
    }

    public static String ratio(Comparison comparison) {
        Interval ratio = requireNonNull(comparison.ratio());
        return Numbers.ratio(ratio.estimate()) + "x"
                + (ratio.low() == null ? "" : " (95% interval " + ratio.range(Numbers::ratio) + ")");
    }
}
