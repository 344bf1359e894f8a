package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.StopRule;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long a run takes. */
final class TimingOptions {

    private static final int MAX_ROUNDS = 30;

    /** A gate at one point would spend most of a round on warming its JVMs, so it takes this many times the usual turns. */
    private static final int GATED_TURNS = 3;

    private static final Duration TRIAL = Duration.ofSeconds(5);
    private static final int TRIALS = 6;

    /** Sizing gives each pool the time for this many calls, which a p99 needs, within these bounds. */
    private static final int CALLS_PER_POOL = 1_500;

    private static final Duration LEAST_PER_POOL = Duration.ofSeconds(10);
    private static final Duration MOST_PER_POOL = Duration.ofMinutes(1);

    /** A longer --turn makes the turns fewer, down to this many. */
    private static final int FEWEST_TURNS = 4;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "How often everything is measured, each time in fresh JVMs.  A verdict needs 3.")
    private @Nullable Integer rounds;

    @Option(
            names = "--precision",
            paramLabel = "PERCENT",
            description = "Add rounds until every ratio is known to within this, as in 3%%.")
    private Converters.@Nullable Percent precision;

    @Option(
            names = "--max-rounds",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "The cap on --precision. Default: " + MAX_ROUNDS + ".")
    private @Nullable Integer maxRounds;

    @Option(names = "--max-time", paramLabel = "TIME", description = "The time that --gate has to decide. ")
    private @Nullable Duration maxTime;

    @Option(names = "--quick", description = "A smoke test, with no warm-up to speak of and no verdict.")
    private boolean quick;

    @Option(
            names = "--turn",
            paramLabel = "TIME",
            description = "How long one contender runs before the next takes over. ")
    private @Nullable Duration turn;

    @Option(
            names = "--turns",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "How often each contender runs at each thread count in a round.")
    private @Nullable Integer turns;

    @Option(names = "--max-warmup", paramLabel = "TIME", description = "The longest that one JVM is warmed.")
    private @Nullable Duration maxWarmup;

    boolean quick() {
        return quick;
    }

    Scenario.RoundTiming resolve(
            Scenario.Defaults defaults, LoadKind load, List<Point> points, boolean gated, Resolution resolution) {
        Scenario.RoundTiming usual = quick ? defaults.quickTiming() : usual(defaults, load, points, gated);
        Duration length = resolution.orDefault("--turn", turn, usual.turn());
        if (length.compareTo(defaults.shortestTurn()) < 0) {
            throw new BadInputException(
                    "A turn of " + Durations.format(length) + " is too short to measure. Give --turn at least "
                            + Durations.format(defaults.shortestTurn()) + ".");
        }
        // The turns of a search are its steps, however long each is.
        long fitting = usual.turn().multipliedBy(usual.turns()).dividedBy(length);
        int count = resolution.orDefault(
                "--turns",
                turns,
                usual.turns() <= FEWEST_TURNS || load instanceof LoadKind.Search
                        ? usual.turns()
                        : (int) Math.max(
                                load instanceof LoadKind.ClosedLoop ? FEWEST_TURNS : FEWEST_TURNS / 2, fitting));
        return new Scenario.RoundTiming(
                length, count, resolution.orDefault("--max-warmup", maxWarmup, usual.maxWarmup()));
    }

    private static Scenario.RoundTiming usual(
            Scenario.Defaults defaults, LoadKind load, List<Point> points, boolean gated) {
        Scenario.RoundTiming closed = defaults.timing();
        Scenario.RoundTiming atRate = defaults.timingAtRate();
        return load.match(new LoadKind.Cases<>() {
            @Override
            public Scenario.RoundTiming of(LoadKind.ClosedLoop kind) {
                return new Scenario.RoundTiming(
                        closed.turn(),
                        closed.turns() * (gated && points.size() == 1 ? GATED_TURNS : 1),
                        closed.maxWarmup());
            }

            @Override
            public Scenario.RoundTiming of(LoadKind.FixedRate kind) {
                return atRate;
            }

            @Override
            public Scenario.RoundTiming of(LoadKind.Search kind) {
                return new Scenario.RoundTiming(TRIAL, TRIALS, atRate.maxWarmup());
            }

            @Override
            public Scenario.RoundTiming of(LoadKind.Sizing kind) {
                Duration needed = Duration.ofSeconds(CALLS_PER_POOL)
                        .dividedBy(requireNonNull(points.get(0).rate()));
                Duration time =
                        Collections.min(List.of(MOST_PER_POOL, Collections.max(List.of(LEAST_PER_POOL, needed))));
                return new Scenario.RoundTiming(atRate.turn(), (int) time.dividedBy(atRate.turn()), atRate.maxWarmup());
            }
        });
    }

    StopRule stopRule(@Nullable Limits gate, Scenario.Defaults defaults, LoadKind load, Resolution resolution) {
        if (gate != null) {
            if (precision != null || quick) {
                throw new BadInputException(
                        "--gate adds rounds until it has decided, so it takes neither --precision nor --quick. Leave that out.");
            }

            return new StopRule.Gate(
                    gate,
                    requireNonNullElse(rounds, 1),
                    resolution.orDefault("--max-time", maxTime, defaults.gateTime()));
        }
        if (maxTime != null) {
            throw new BadInputException(
                    "--max-time is the time that a gate has to decide. Give --gate too, or leave it out.");
        }
        if (Stream.of(rounds != null, precision != null, quick)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new BadInputException(
                    "--rounds, --precision and --quick each decide how long to run. Give one of them.");
        }
        if (precision != null) {
            int most = resolution.orDefault("--max-rounds", maxRounds, MAX_ROUNDS);
            if (most < Verdict.LEAST_SAMPLES || precision.share() == 0) {
                throw new BadInputException(
                        "--precision must be above 0%, and --max-rounds at least " + Verdict.LEAST_SAMPLES + ".");
            }
            return new StopRule.Precision(precision.share(), most);
        }
        if (quick) {
            return new StopRule.Rounds(1);
        }
        if (load.sizesPools() && rounds == null) {
            return new StopRule.Sized();
        }
        return new StopRule.Rounds(resolution.orDefault(
                "--rounds",
                rounds,
                load instanceof LoadKind.ClosedLoop ? defaults.closedLoopRounds() : Verdict.LEAST_SAMPLES));
    }

    void continueAfter(int wholeRounds, boolean roundsGiven) {
        if (rounds != null && rounds <= wholeRounds) {
            if (roundsGiven) {
                throw new BadInputException("This run already has " + Numbers.count(wholeRounds, "round")
                        + ". Give --rounds the number to end with, such as " + (wholeRounds + 2) + ".");
            }
            rounds = wholeRounds + 1;
        }
    }
}
