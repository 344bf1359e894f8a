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
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Tells the user where a run is and how long it has left, in plain lines that read the same in a log. */
final class Progress implements RoundListener {
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(20);

    /** In the first round, warming is expected to take so many times as long as starting the JVMs did. */
    private static final double WARMING_OVER_STARTING = 3.5;

    private static final double STARTING_SECONDS_PER_JVM = 2;

    /** Closing the JVMs, and running pgbench. */
    private static final double CLOSING_SECONDS = 4;

    private final Consumer<String> lines;
    private final LongSupplier clock;
    private Scenario.Rounds rounds = new Scenario.Rounds(1, 1, null);
    private int round;
    private int expectedRounds;
    private double preparingSeconds;
    private double measuringSeconds;
    private long roundStartNanos;
    private long measuringStartNanos;
    private long lastLineNanos;
    private String activity = "";
    private boolean preparing;
    private boolean warms;
    private boolean timedStart;
    private int placements = 1;
    private int placementsLeft;

    Progress(Consumer<String> lines, LongSupplier clock) {
        this.lines = lines;
        this.clock = clock;
    }

    @Override
    public void planned(Scenario scenario, Duration measuring) {
        rounds = scenario.rounds();
        expectedRounds = rounds.gate() == null ? rounds.least() : Math.max(rounds.least(), Verdict.LEAST_SAMPLES);
        placements = scenario.placements().size();
        warms = !scenario.pace().maxWarmup().isZero();
        expectPreparing(scenario.contenders().size() * STARTING_SECONDS_PER_JVM);
        measuringSeconds = measuring.toMillis() / 1e3;
        if (rounds.precision() != null) {
            lines.accept("Adding rounds until the overall intervals are within " + Numbers.percent(rounds.precision())
                    + ", up to " + rounds.most() + " rounds.");
        }
        if (rounds.gate() != null) {
            lines.accept("Adding rounds until the gate has decided, for up to "
                    + Durations.format(rounds.gate().maxTime()) + ".");
        }
    }

    @Override
    public void roundStarted(int number, int left) {
        placementsLeft = left;
        round = number;
        expectedRounds = Math.max(expectedRounds, number);
        roundStartNanos = clock.getAsLong();
        lastLineNanos = roundStartNanos - LINE_INTERVAL.toNanos();
    }

    @Override
    public void preparing(String what) {
        if (preparing && !timedStart) {
            // How long the JVMs took to start is the first sign of the machine's speed.
            timedStart = true;
            expectPreparing(secondsSince(roundStartNanos));
        }
        activity = what;
        preparing = true;
        tick();
    }

    /** Shows that the preparation goes on. A round's winding up is no part of it. */
    @Override
    public void tick() {
        if (!preparing) {
            return;
        }
        preparingSeconds = Math.max(preparingSeconds, secondsSince(roundStartNanos));
        show(preparingSeconds - secondsSince(roundStartNanos) + measuringSeconds);
    }

    private void expectPreparing(double startingSeconds) {
        preparingSeconds = startingSeconds * (warms ? 1 + WARMING_OVER_STARTING : 1.5);
    }

    @Override
    public void measuring(Duration done, Duration total) {
        preparing = false;
        timedStart = true;
        double share = (double) done.toNanos() / total.toNanos();
        if (done.isZero()) {
            measuringStartNanos = clock.getAsLong();
            preparingSeconds = secondsSince(roundStartNanos);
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
                    + standings.load().leading() + " of "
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
        if (rounds.precision() != null && round >= rounds.least()) {
            // An interval narrows with the square root of the rounds.
            expectedRounds = (int) Math.min(
                    rounds.most(), Math.ceil(round * Math.pow(standings.widestMargin() / rounds.precision(), 2)));
        }
    }

    private void show(double secondsLeftInRound) {
        if (clock.getAsLong() - lastLineNanos >= LINE_INTERVAL.toNanos()) {
            lastLineNanos = clock.getAsLong();
            long left = Math.round(secondsLeftInRound
                    + CLOSING_SECONDS
                    + (placementsLeft + (expectedRounds - round) * placements)
                            * (preparingSeconds + measuringSeconds + CLOSING_SECONDS));
            lines.accept(String.format(
                    Locale.ROOT,
                    "Round %d of %s%d: %s (about %d:%02d left)",
                    round,
                    rounds.most() == rounds.least() ? "" : "perhaps ",
                    expectedRounds,
                    activity,
                    left / 60,
                    left % 60));
        }
    }

    private double secondsSince(long nanos) {
        return (clock.getAsLong() - nanos) / 1e9;
    }
}
