package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.results.stats.BoundCheck;
import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.summary.Trust;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One {@link ServiceFigure} of one contender, held to its limit.
 *
 * @param sentence the outcome in words
 */
public record ServiceCheck(ServiceFigure figure, GateResult.Check result, String sentence) implements Check {
    /** Checks every contender of a run against its baseline. */
    static List<ServiceCheck> of(Manifest run, Summary summary, Map<ServiceFigure, Double> limits) {
        List<ServiceCheck> checks = new ArrayList<>();
        for (Manifest.Entry entry : run.progress().contenders()) {
            if (entry.isRival() && !entry.label().equals(run.baseline())) {
                limits.forEach((figure, limit) -> checks.add(
                        figure == ServiceFigure.START
                                ? start(
                                        run,
                                        entry.label(),
                                        limit,
                                        1.0 / (run.progress().contenders().size() - 1))
                                : count(summary, entry.label(), figure, limit)));
            }
        }
        return checks;
    }

    private static ServiceCheck count(Summary summary, String label, ServiceFigure figure, double limit) {
        List<RequestCounts.Pair> pairs =
                RequestCounts.pairs(summary.requests(), requireNonNull(summary.baseline())).stream()
                        .filter(pair -> pair.own().contender().equals(label))
                        .toList();
        Predicate<RequestCounts.Pair> isPast =
                pair -> figure.of(pair.own()) - figure.of(pair.usual()) > limit * figure.of(pair.usual());
        List<String> past = pairs.stream()
                .filter(isPast.and(pair -> pair.usual().doubtful() == 0))
                .map(pair ->
                        pair.own().name() + " has " + figure.count(pair.own()) + " against " + figure.of(pair.usual()))
                .toList();
        List<String> doubtful = pairs.stream()
                .filter(isPast.or(pair -> pair.own().doubtful() > pair.usual().doubtful()))
                .map(pair -> pair.own().name())
                .toList();
        String bound = " the limit of " + Numbers.plain(100 * limit) + "%.";
        if (!past.isEmpty()) {
            return made(
                    label,
                    figure,
                    limit,
                    GateResult.Outcome.FAILED,
                    "In " + label + ", " + Numbers.shortList(past) + ", which is past" + bound);
        }
        if (pairs.isEmpty() || summary.trust().doingOtherWork().contains(label)) {
            return made(
                    label,
                    figure,
                    limit,
                    GateResult.Outcome.UNDECIDED,
                    "Cannot judge " + label + ", because "
                            + (pairs.isEmpty() ? "its requests were not counted" : Trust.Doubt.OTHER_WORK.reason)
                            + ".");
        }
        if (!doubtful.isEmpty()) {
            return made(
                    label,
                    figure,
                    limit,
                    GateResult.Outcome.UNDECIDED,
                    "Cannot judge " + label + ", because a background job runs statements that may also be those of "
                            + Numbers.shortList(doubtful) + ". Turn the job off with --property.");
        }
        return made(
                label,
                figure,
                limit,
                GateResult.Outcome.PASSED,
                "In " + label + ", the " + figure.title + " of every request are within" + bound);
    }

    private static ServiceCheck start(Manifest run, String label, double limit, double familyShare) {
        Map<Integer, Long> usual = startMillis(run, run.baseline());
        double[] logs = startMillis(run, label).entrySet().stream()
                .filter(each -> usual.containsKey(each.getKey()))
                .mapToDouble(each -> Math.log((double) each.getValue() / requireNonNull(usual.get(each.getKey()))))
                .toArray();
        if (logs.length < Verdict.LEAST_SAMPLES) {
            return made(
                    label,
                    ServiceFigure.START,
                    limit,
                    GateResult.Outcome.UNDECIDED,
                    "The start-up time of " + label + " needs " + Verdict.LEAST_SAMPLES + " rounds.");
        }
        Difference found = Difference.ofMean(logs);
        BoundCheck test = new BoundCheck(
                new Difference(
                        found.mean() - Math.log1p(limit), found.standardError(), found.degrees(), found.samples()),
                logs.length,
                true,
                familyShare);
        GateResult.Outcome outcome = test.isPast()
                ? GateResult.Outcome.FAILED
                : test.isWithin() ? GateResult.Outcome.PASSED : GateResult.Outcome.UNDECIDED;
        double bound = 1 + limit;
        Interval ratio =
                new Interval(Math.exp(found.mean()), bound * Math.exp(test.least()), bound * Math.exp(test.most()));
        return made(
                label,
                ServiceFigure.START,
                limit,
                outcome,
                ratio,
                "For " + label + ", the start-up time is " + Numbers.ratio(ratio.estimate()) + "x, which "
                        + (test.isPast() ? "is past" : test.isWithin() ? "is within" : "may lie on either side of")
                        + " the limit of " + Numbers.plain(100 * limit) + "%.");
    }

    /** A contender's start-up time in each whole round. */
    private static Map<Integer, Long> startMillis(Manifest run, String label) {
        return run.progress().jvms().stream()
                .filter(jvm -> jvm.contender().equals(label)
                        && jvm.service() != null
                        && jvm.round() <= run.progress().rounds())
                .collect(toMap(
                        Manifest.JvmOfRound::round,
                        jvm -> requireNonNull(jvm.service()).startMillis(),
                        (first, later) -> first));
    }

    private static ServiceCheck made(
            String label, ServiceFigure figure, double limit, GateResult.Outcome outcome, String sentence) {
        return made(label, figure, limit, outcome, null, sentence);
    }

    private static ServiceCheck made(
            String label,
            ServiceFigure figure,
            double limit,
            GateResult.Outcome outcome,
            @Nullable Interval ratio,
            String sentence) {
        String why = outcome == GateResult.Outcome.PASSED ? null : sentence;
        return new ServiceCheck(
                figure,
                new GateResult.Check(label, Point.NONE, figure.toString(), limit, outcome, ratio, null, why, null),
                sentence);
    }

    /** A count is exact, so only the start-up time gains from more rounds. */
    @Override
    public boolean open() {
        return figure == ServiceFigure.START && is(GateResult.Outcome.UNDECIDED);
    }

    @Override
    public boolean isNeeded() {
        return true;
    }

    @Override
    public String subject() {
        return result.contender();
    }
}
