package dev.pgduel.results.diagnosis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Cuts a leg into stages of level rate. It cuts too finely first, and then joins neighbours until those that are left
 * differ by more than a machine drifts by itself. A stage's level is a median, which dips do not move.
 */
final class Stages {
    /** Shared machines lose a quarter of their speed and get it back with no cause inside them. */
    static final double LEAST_FACTOR = 1.5;

    /** Nine tenths of a slow stage must stay this far under the level before it. */
    private static final double CLEAR_FACTOR = 1.2;

    private static final int STEPS = 2_000;
    private static final int DEPTH = 6;
    private static final double BRIEF_SECONDS = 2;

    /** The steps from {@code first} up to {@code end}, and the logarithm of their median rate. */
    record Stage(int first, int end, Span span, double level) {}

    /** A stage that is lastingly slower than the one before it. */
    record Drop(Span before, Span after, boolean gradual, boolean recovered) {}

    private final Curve curve;
    private final List<Span> steps;
    private final double[] logs;
    private final double[] weights;
    private final double lastingSeconds;
    private final List<Stage> stages = new ArrayList<>();

    Stages(Curve curve) {
        this.curve = curve;
        steps = curve.steps(STEPS);
        logs = steps.stream()
                .mapToDouble(step -> Math.log(curve.perSecond(step)))
                .toArray();
        weights = steps.stream().mapToDouble(curve::weight).toArray();
        lastingSeconds = Math.max(BRIEF_SECONDS, Math.min(curve.seconds() / 4, Math.max(10, curve.seconds() / 20)));
        if (!steps.isEmpty()) {
            cut(0, steps.size(), DEPTH);
            join();
            IntStream.range(1, stages.size()).forEach(this::sharpen);
            join();
        }
    }

    List<Stage> all() {
        return stages;
    }

    List<Drop> drops() {
        List<Drop> drops = new ArrayList<>();
        for (int i = 1; i < stages.size(); i++) {
            Stage before = stages.get(i - 1);
            Stage after = stages.get(i);
            double factor = curve.perSecond(before.span) / curve.perSecond(after.span);
            if (before.level > after.level
                    && factor >= LEAST_FACTOR
                    && after.span.length() >= lastingSeconds
                    && isClear(before, after)) {
                double near = Math.min(before.span.length(), after.span.length()) / 4;
                double at = after.span.from();
                double sudden = curve.perSecond(new Span(at - near, at)) / curve.perSecond(new Span(at, at + near));
                boolean recovered = i + 1 < stages.size() && stages.get(i + 1).level > after.level;
                drops.add(new Drop(before.span, after.span, sudden < Math.sqrt(factor), recovered));
            }
        }
        return drops;
    }

    /** Whether a drop is real. It is not if the later stage still reaches the earlier level now and then. */
    private boolean isClear(Stage before, Stage after) {
        List<Span> parts = after.span.parts(Math.min(before.span.length(), lastingSeconds));
        return parts.stream()
                        .filter(part -> curve.perSecond(part) * CLEAR_FACTOR > Math.exp(before.level))
                        .count()
                <= parts.size() / 10;
    }

    /** Splits at the point that reduces the weighted squared error most, and then splits each half likewise. */
    private void cut(int first, int end, int depth) {
        double weight = Arrays.stream(weights, first, end).sum();
        double sum = IntStream.range(first, end)
                .mapToDouble(i -> weights[i] * logs[i])
                .sum();
        double leftWeight = 0;
        double leftSum = 0;
        double bestGain = 0;
        int best = -1;
        for (int at = first + 1; at < end && depth > 0; at++) {
            leftWeight += weights[at - 1];
            leftSum += weights[at - 1] * logs[at - 1];
            double gain = leftWeight
                    * (weight - leftWeight)
                    * Math.pow(leftSum / leftWeight - (sum - leftSum) / (weight - leftWeight), 2);
            if (gain > bestGain && canStandAlone(first, at) && canStandAlone(at, end)) {
                bestGain = gain;
                best = at;
            }
        }
        if (best < 0) {
            stages.add(stage(first, end));
        } else {
            cut(first, best, depth - 1);
            cut(best, end, depth - 1);
        }
    }

    private boolean canStandAlone(int first, int end) {
        Span span = span(first, end);
        return end - first >= 3
                && (span.length() >= BRIEF_SECONDS || curve.perSecond(span) * span.length() >= curve.rows() / 10.0);
    }

    private void join() {
        while (stages.size() > 1) {
            int weakest = IntStream.range(1, stages.size())
                    .boxed()
                    .min(Comparator.comparingDouble(this::gap))
                    .orElseThrow();
            if (gap(weakest) >= Math.log(LEAST_FACTOR)) {
                // Only at the start may a stage be short: there it is the warm-up, or the pace before an early fall.
                OptionalInt fleeting = IntStream.range(1, stages.size())
                        .filter(i -> stages.get(i).span.length() < lastingSeconds)
                        .filter(i -> stages.get(i).span.from() >= lastingSeconds
                                || stages.get(i).level < stages.get(i - 1).level)
                        .findFirst();
                if (fleeting.isEmpty()) {
                    return;
                }
                int at = fleeting.getAsInt();
                weakest = at + 1 < stages.size() && gap(at + 1) < gap(at) ? at + 1 : at;
            }
            Stage later = stages.remove(weakest);
            stages.set(weakest - 1, stage(stages.get(weakest - 1).first, later.end));
        }
    }

    private double gap(int boundary) {
        return Math.abs(stages.get(boundary).level - stages.get(boundary - 1).level);
    }

    /** Moves a boundary to where the most steps lie on their own side of the level between the two stages. */
    private void sharpen(int boundary) {
        Stage before = stages.get(boundary - 1);
        Stage after = stages.get(boundary);
        // A deep fall may come in two steps, and it began with the first.
        double middle = Math.max(
                (before.level + after.level) / 2, Math.max(before.level, after.level) - Math.log(LEAST_FACTOR));
        double score = 0;
        double bestScore = Double.NEGATIVE_INFINITY;
        int best = after.first;
        for (int at = before.first + 1; at < after.end; at++) {
            score += (logs[at - 1] > middle) == (before.level > middle) ? weights[at - 1] : -weights[at - 1];
            if (score > bestScore && canStandAlone(before.first, at) && canStandAlone(at, after.end)) {
                bestScore = score;
                best = at;
            }
        }
        stages.set(boundary - 1, stage(before.first, best));
        stages.set(boundary, stage(best, after.end));
    }

    private Stage stage(int first, int end) {
        Iterator<Integer> slowestFirst = IntStream.range(first, end)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> logs[i]))
                .iterator();
        int median = first;
        for (double left = Arrays.stream(weights, first, end).sum() / 2; left > 0; left -= weights[median]) {
            median = slowestFirst.next();
        }
        return new Stage(first, end, span(first, end), logs[median]);
    }

    private Span span(int first, int end) {
        return new Span(steps.get(first).from(), steps.get(end - 1).to());
    }
}
