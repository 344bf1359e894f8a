package dev.pgduel.cli;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.summary.Comparison;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.engine.rounds.RoundListener;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.format.text.Numbers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Tells the user where a run is and how long it has left, in plain lines that read the same in a log. */
final class Progress implements RoundListener {
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(10);
    /** The first round's guess at one JVM's start and warm-up, as a share of the cap. Later rounds go by the last. */
    private static final double FIRST_GUESS = 0.15;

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

    Progress(Consumer<String> lines, LongSupplier clock) {
        this.lines = lines;
        this.clock = clock;
    }

    @Override
    public void planned(Scenario scenario, Duration turnOverhead) {
        rounds = scenario.rounds();
        expectedRounds = rounds.least();
        int jvms = scenario.contenders().size();
        preparingSeconds = jvms * (3 + FIRST_GUESS * scenario.pace().maxWarmup().toSeconds());
        measuringSeconds = scenario.pace().turn().plus(turnOverhead).toMillis()
                / 1e3
                * jvms
                * scenario.points().size()
                * scenario.pace().turns();
        if (rounds.precision() != null) {
            lines.accept("Adding rounds until the overall intervals are within " + Numbers.percent(rounds.precision())
                    + ", up to " + rounds.most() + " rounds.");
        }
    }

    @Override
    public void roundStarted(int number) {
        round = number;
        expectedRounds = Math.max(expectedRounds, number);
        roundStartNanos = clock.getAsLong();
        lastLineNanos = roundStartNanos - LINE_INTERVAL.toNanos();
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
        if (!preparing) {
            return;
        }
        preparingSeconds = Math.max(preparingSeconds, secondsSince(roundStartNanos));
        show(preparingSeconds - secondsSince(roundStartNanos) + measuringSeconds);
    }

    @Override
    public void measuring(int done, int turns) {
        preparing = false;
        if (done == 0) {
            measuringStartNanos = clock.getAsLong();
            preparingSeconds = secondsSince(roundStartNanos);
        } else {
            measuringSeconds = secondsSince(measuringStartNanos) * turns / done;
        }
        activity = "turn " + (done + 1) + " of " + turns;
        show(measuringSeconds * (turns - done) / turns);
    }

    @Override
    public void roundEnded(Summary standings) {
        List<Comparison> overall = standings.comparisons().stream()
                .filter(each -> each.threads() == null && each.ratio() != null)
                .toList();
        if (!overall.isEmpty()) {
            lines.accept("Standings after " + Numbers.count(round, "round") + ", as ratios to " + standings.baseline()
                    + ":");
        }
        for (Comparison each : overall) {
            Interval ratio = requireNonNull(each.ratio());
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
            long left =
                    Math.round(secondsLeftInRound + (expectedRounds - round) * (preparingSeconds + measuringSeconds));
            lines.accept(String.format(
                    Locale.ROOT,
                    "Round %d of %s%d: %s (about %d:%02d left)",
                    round,
                    rounds.precision() == null ? "" : "perhaps ",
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
