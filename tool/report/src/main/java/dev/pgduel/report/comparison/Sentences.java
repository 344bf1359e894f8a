package dev.pgduel.report.comparison;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Lead;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Says in plain words what a summary shows, and no more than it shows. */
public record Sentences(Summary summary) {
    private static final int MOST_SENTENCES = 40;

    /** Names the winner, and says how sure that is. */
    public List<String> winners() {
        List<String> sentences = new ArrayList<>(winners(summary.leads(), "No"));
        boolean pipeliningLeads = overall(summary.leads())
                .flatMap(lead -> summary.footprint(lead.leader()).stream())
                .anyMatch(Summary.Footprint::pipelined);
        if (pipeliningLeads) {
            winners(summary.unpipelinedLeads(), "no")
                    .forEach(sentence -> sentences.add("Without pipelining, " + sentence));
        }
        return sentences;
    }

    private static Stream<Lead> overall(List<Lead> leads) {
        return leads.stream().filter(lead -> lead.point().threads() == null && lead.overNext() != null);
    }

    /** Takes the word "no" in the letter case that suits its place in the sentence. */
    private List<String> winners(List<Lead> leads, String no) {
        List<Lead> all = overall(leads).toList();
        if (all.size() < 2) {
            return all.stream().map(this::winner).toList();
        }
        Map<String, List<String>> won = all.stream()
                .filter(lead -> lead.tiedWith().isEmpty() && !dependsOnLoad(lead))
                .collect(groupingBy(
                        Lead::leader,
                        LinkedHashMap::new,
                        mapping(lead -> lead.point().conditions(), toList())));
        return List.of(
                won.isEmpty()
                        ? no + " contender is shown to be the fastest under any of the conditions."
                        : won.entrySet().stream()
                                .map(each -> each.getKey() + " is the fastest "
                                        + (each.getValue().size() == all.size()
                                                ? "under all the conditions"
                                                : each.getValue().size() == 1
                                                        ? "with "
                                                                + each.getValue()
                                                                        .get(0)
                                                        : "under "
                                                                + each.getValue()
                                                                        .size() + " of the " + all.size()
                                                                + " sets of conditions"))
                                .collect(joining("; ", "", ".")));
    }

    private boolean dependsOnLoad(Lead lead) {
        return summary.comparisons().stream()
                .anyMatch(each -> each.dependsOnLoad()
                        && each.point().equals(lead.point())
                        && List.of(each.contender(), each.baseline()).contains(lead.leader()));
    }

    /** True for a run of pgduel, whose ranking stands above these sentences and has the ratios. */
    private boolean hasTable() {
        return !summary.contenders().isEmpty();
    }

    private String winner(Lead lead) {
        Comparison next = requireNonNull(lead.overNext());
        Comparison shown = summary.comparison(lead.leader(), lead.point()).orElse(next);
        return lead.tiedWith().isEmpty()
                ? lead.leader() + " is the fastest"
                        + (dependsOnLoad(lead) ? " on average but not at every thread count" : "")
                        + (hasTable() ? "." : ", at " + ratio(shown) + " the rate of " + shown.baseline() + ".")
                : lead.leader() + " measured highest, but is not shown to be faster than "
                        + Numbers.list(lead.tiedWith()) + ": there is no clear winner.";
    }

    /** For a table of rates, the regression of each contender on the baseline, which is easily misread. */
    public List<String> regressions() {
        return summary.comparisons().stream()
                .flatMap(overall -> Stream.ofNullable(overall.regression())
                        .map(line -> String.format(
                                Locale.ROOT,
                                "A regression over all rows gives %s = %.2f + %.4f x %s, which reads as %s %s; but a"
                                        + " slope ignores its intercept, so the paired ratio of %s is the figure to quote.",
                                overall.contender(),
                                line.intercept(),
                                line.slope(),
                                overall.baseline(),
                                Numbers.percent(Math.abs(line.slope() - 1)),
                                line.slope() >= 1 ? "faster" : "slower",
                                ratio(overall))))
                .limit(MOST_SENTENCES)
                .toList();
    }

    public static String ratio(Comparison comparison) {
        Interval ratio = requireNonNull(comparison.ratio());
        return Numbers.ratio(ratio.estimate()) + "x"
                + (ratio.low() == null ? "" : " (95% interval " + ratio.range(Numbers::ratio) + ")");
    }
}
