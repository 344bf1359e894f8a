package dev.pgduel.report.rounds;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.Lead;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says in one sentence which contender to choose for its rate. The baseline stays the choice wherever no other is shown to
 * beat it, because a change of driver has a cost of its own.
 */
record Choice(Summary summary) {
    /** Takes the lighter and the heavier load that the ranking shows, or the only one. */
    Optional<String> at(List<Point> loads) {
        List<String> best = picks(summary.leads(), loads);
        if (best.size() < loads.size()) {
            return Optional.empty();
        }
        List<String> unpipelined = picks(summary.unpipelinedLeads(), loads);
        Optional<String> pipelined = best.stream()
                .filter(label -> summary.footprint(label).orElseThrow().pipelined())
                .findFirst();
        return Optional.of(
                pipelined.isPresent() && unpipelined.size() == loads.size()
                        ? "choose " + pipelined.get() + " if all your queries are quick, and otherwise "
                                + byLoad(summary.unpipelinedLeads(), unpipelined, loads)
                        : "choose " + byLoad(summary.leads(), best, loads));
    }

    private String byLoad(List<Lead> all, List<String> picks, List<Point> loads) {
        if (picks.stream().distinct().count() == 1) {
            String pick = picks.get(0);
            List<String> level = unbeatenOverall(all, loads);
            if (pick.equals(summary.baseline())) {
                return pick + (level.contains(pick) ? ", which no other is shown to beat." : ".");
            }
            List<String> others =
                    level.stream().filter(label -> !label.equals(pick)).toList();
            return pick
                    + (others.isEmpty()
                            ? "."
                            : ", though it is not shown to beat " + Numbers.list(others) + " overall.");
        }
        return picks.get(0) + " for " + loads.get(0).threads() + " calls in flight, or " + picks.get(1) + " for "
                + loads.get(1).threads() + ".";
    }

    private static Stream<Lead> leads(List<Lead> all, List<Point> loads) {
        return loads.stream()
                .flatMap(load -> all.stream().filter(lead -> lead.point().equals(load)));
    }

    /** One contender for all the loads if some is beaten at none of them, and otherwise one for each. */
    private List<String> picks(List<Lead> all, List<Point> loads) {
        List<List<String>> unbeaten = leads(all, loads).map(this::unbeaten).toList();
        List<String> overall = unbeatenOverall(all, loads);
        return unbeaten.stream()
                .map(here -> unbeaten.get(unbeaten.size() - 1).stream()
                        .filter(label -> unbeaten.stream().allMatch(each -> each.contains(label)))
                        .min(Comparator.comparing(label -> !overall.contains(label)))
                        .orElse(here.get(0)))
                .toList();
    }

    /** All thread counts together can show a gap that no single one does. */
    private List<String> unbeatenOverall(List<Lead> all, List<Point> loads) {
        return leads(all, List.of(loads.get(0).overall()))
                .flatMap(lead -> unbeaten(lead).stream())
                .toList();
    }

    /** The leader and those that are tied with it. The baseline comes first if it is among them. */
    private List<String> unbeaten(Lead lead) {
        return Stream.concat(Stream.of(lead.leader()), lead.tiedWith().stream())
                .sorted(Comparator.comparing(label -> !label.equals(summary.baseline())))
                .toList();
    }
}
