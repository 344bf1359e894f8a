package dev.pgduel.cli;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.rounds.RoundListener;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.StopRule;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Tells the user where a run is and how long it has left, in plain lines that read the same in a log. */
final class Progress implements RoundListener {
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(20);

    /** Closing the JVMs, and running pgbench. */
    private static final double CLOSING_SECONDS = 4;

    private final Consumer<String> lines;
    private final LongSupplier clock;
    private StopRule stop = new StopRule.Rounds(1);
    private int round;
    private int expectedRounds;
    private double preparingSeconds;

    /**
     * The measuring time of a round, or 0 until the first turns are planned. No time is estimated before then, since a
     * warm-up's length is unknown.
     */
    private double measuringSeconds;

    private long roundStartNanos;
    private long measuringStartNanos;
    private long lastLineNanos;
    private String activity = "";
    private boolean preparing;
    private int placements = 1;
    private int placementsLeft;

    Progress(Consumer<String> lines, LongSupplier clock) {
        this.lines = lines;
        this.clock = clock;
    }

    @Override
    public void planned(Scenario scenario) {
        stop = scenario.stop();
        expectedRounds = stop instanceof StopRule.Rounds ? stop.least() : Math.max(stop.least(), Verdict.LEAST_SAMPLES);
        placements = scenario.placements().size();
        if (stop instanceof StopRule.Precision precision) {
            lines.accept("Adding rounds until the overall intervals are within " + Numbers.percent(precision.margin())
                    + ", up to " + precision.most() + " rounds.");
        } else if (stop instanceof StopRule.Gate gate && gate.limits().needsRounds()) {
            lines.accept(
                    "Adding rounds until the gate has decided, for up to " + Durations.format(gate.maxTime()) + ".");
        }
    }

    @Override
    public void roundStarted(int number, int left) {
        placementsLeft = left;
        round = number;
        expectedRounds = Math.max(expectedRounds, number);
        roundStartNanos = clock.getAsLong();
        makeLineDue();
    }

    private void makeLineDue() {
        lastLineNanos = clock.getAsLong() - LINE_INTERVAL.toNanos();
    }

    @Override
    public void preparing(String what) {
        activity = what;
        preparing = true;
        tick();
    }

    /** Shows that the preparation goes on. A round's winding up is no part of it. */
    @Override
    public void tick() {
        if (preparing) {
            preparingSeconds = Math.max(preparingSeconds, secondsSince(roundStartNanos));
            show(preparingSeconds - secondsSince(roundStartNanos) + measuringSeconds);
        }
    }

    @Override
    public void measuring(Duration done, Duration total) {
        preparing = false;
        double share = (double) done.toNanos() / total.toNanos();
        if (done.isZero()) {
            measuringStartNanos = clock.getAsLong();
            preparingSeconds = secondsSince(roundStartNanos);
        }
        if (measuringSeconds == 0) {
            makeLineDue();
        }
        measuringSeconds = share < 0.1 ? total.toMillis() / 1e3 : secondsSince(measuringStartNanos) / share;
        activity = "measuring, " + Math.round(100 * share) + "% done";
        show(measuringSeconds * (1 - share));
    }

    @Override
    public void roundEnded(Summary standings) {
        List<Comparison> overall = standings.comparisons().stream()
                .filter(each -> each.threads() == null && standings.decidingRatio(each) != null)
                .toList();
        if (!overall.isEmpty()) {
            lines.accept("Standings after " + Numbers.count(round, "round") + ", as ratios to the "
                    + standings.rankedBy().title() + " of "
                    + standings.baseline() + ":");
        }
        for (Comparison each : overall) {
            Interval ratio = requireNonNull(standings.decidingRatio(each));
            lines.accept(String.format(
                            Locale.ROOT,
                            "  %-20s %7s  %-16s  %s",
                            each.contender(),
                            Numbers.ratio(ratio.estimate()),
                            ratio.low() == null ? "" : ratio.range(Numbers::ratio),
                            standings.conditions().size() > 1 ? each.point().conditions() : "")
                    .stripTrailing());
        }
        if (stop instanceof StopRule.Precision precision && round >= stop.least()) {
            // An interval narrows with the square root of the rounds.
            expectedRounds = (int) Math.min(
                    precision.most(), Math.ceil(round * Math.pow(standings.widestMargin() / precision.margin(), 2)));
        }
    }

    private void show(double secondsLeftInRound) {
        if (clock.getAsLong() - lastLineNanos >= LINE_INTERVAL.toNanos()) {
            lastLineNanos = clock.getAsLong();
            long left = Math.round(secondsLeftInRound
                    + CLOSING_SECONDS
                    + (placementsLeft + (expectedRounds - round) * placements)
                            * (preparingSeconds + measuringSeconds + CLOSING_SECONDS));
            lines.accept("Round " + round + " of "
                    + (stop instanceof StopRule.Rounds ? "" : stop instanceof StopRule.Sized ? "at least " : "perhaps ")
                    + expectedRounds + ": " + activity
                    + (measuringSeconds == 0
                            ? ""
                            : String.format(Locale.ROOT, " (about %d:%02d left)", left / 60, left % 60)));
        }
    }

    private double secondsSince(long nanos) {
        return (clock.getAsLong() - nanos) / 1e9;
    }
}
