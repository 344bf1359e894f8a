package dev.pgduel.results.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Dips in the rate that come back at even intervals. */
record Rhythm(List<Span> dips, double periodSeconds) {
    private static final int LEAST_DIPS = 4;
    private static final double DEPTH = 0.6;
    private static final double LEAST_LOST_SECONDS = 0.25;
    private static final int MOST_TRIED = 20;

    /** A stretch well under its stage's level, and the seconds of work that it cost. */
    private record Low(Span span, double lostSeconds) {}

    static Optional<Rhythm> find(Curve curve, List<Stages.Stage> stages) {
        double tick = Math.max(0.1, curve.seconds() / 20_000);
        List<Low> lows = stages.stream()
                .flatMap(stage -> lows(curve, stage, tick).stream())
                .filter(low -> low.lostSeconds >= LEAST_LOST_SECONDS && low.span.from() > 0)
                .toList();
        if (lows.size() < LEAST_DIPS) {
            return Optional.empty();
        }
        // Among many small dips some always fall in step, so only those of the size of the largest few count.
        double large = lows.stream().mapToDouble(Low::lostSeconds).sorted().toArray()[lows.size() - LEAST_DIPS] / 2;
        List<Span> dips = lows.stream()
                .filter(low -> low.lostSeconds >= large)
                .map(Low::span)
                .toList();
        // A dip's place is known no better than the length of the window that it falls in.
        double slack = 2 * tick + curve.seconds() / curve.windows();
        return IntStream.range(0, Math.min(MOST_TRIED, dips.size()))
                .boxed()
                .flatMap(first -> IntStream.range(first + 1, Math.min(first + 4, dips.size()))
                        .mapToObj(second -> follow(dips, first, second, slack)))
                .filter(rhythm -> rhythm.dips.size() >= Math.max(LEAST_DIPS, 0.7 * dips.size())
                        && rhythm.periodSeconds >= 4 * slack)
                .max(Comparator.comparingInt(rhythm -> rhythm.dips.size()));
    }

    private static List<Low> lows(Curve curve, Stages.Stage stage, double tick) {
        List<Low> lows = new ArrayList<>();
        for (Span part : stage.span().parts(tick)) {
            double share = curve.perSecond(part) / Math.exp(stage.level());
            if (share < DEPTH) {
                boolean goesOn = !lows.isEmpty()
                        && part.from() - lows.get(lows.size() - 1).span.to() < 2.5 * tick;
                Low sofar = goesOn ? lows.remove(lows.size() - 1) : new Low(part, 0);
                lows.add(new Low(
                        new Span(sofar.span.from(), part.to()), sofar.lostSeconds + (1 - share) * part.length()));
            }
        }
        return lows;
    }

    /** Returns the dips that recur at the interval of the given two. Once the pattern is established, a single dip may be missing. */
    private static Rhythm follow(List<Span> dips, int first, int second, double slack) {
        List<Span> kept = new ArrayList<>(List.of(dips.get(first), dips.get(second)));
        double period = dips.get(second).middle() - dips.get(first).middle();
        long beats = 1;
        for (Span dip : dips.subList(second + 1, dips.size())) {
            Span latest = kept.get(kept.size() - 1);
            double gap = dip.middle() - latest.middle();
            long passed = Math.round(gap / period);
            if ((passed == 1 || (passed == 2 && kept.size() >= LEAST_DIPS))
                    && Math.abs(gap - passed * period)
                            <= slack + 0.04 * period + Math.abs(dip.length() - latest.length()) / 2) {
                kept.add(dip);
                beats += passed;
                period = (dip.middle() - kept.get(0).middle()) / beats;
            }
        }
        return new Rhythm(kept, period);
    }
}
