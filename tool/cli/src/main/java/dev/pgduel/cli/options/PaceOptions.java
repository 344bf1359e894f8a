package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.scenario.Scenario;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long a run takes. */
final class PaceOptions {

    private static final int MAX_ROUNDS = 30;
    private static final int MOST_GATED_ROUNDS = 1_000;
    private static final Duration MAX_TIME = Duration.ofMinutes(10);

    /** A gate at one point would spend most of a round on warming its JVMs, so it takes this many times the usual turns. */
    private static final int GATED_TURNS = 4;

    /** A longer --turn makes the turns fewer, down to this many. */
    private static final int FEWEST_TURNS = 4;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            converter = Converters.Count.class,
            description =
                    "How often everything is measured, each time in fresh JVMs. Default: 3, the fewest that give a verdict.")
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

    @Option(
            names = "--max-time",
            paramLabel = "TIME",
            description = "The time that --gate has to decide. Default: 10m.")
    private @Nullable Duration maxTime;

    @Option(names = "--quick", description = "A smoke test, with no warm-up to speak of and no verdict.")
    private boolean quick;

    @Option(
            names = "--turn",
            paramLabel = "TIME",
            description =
                    "How long one contender runs before the next takes over. Default: 25ms, or at a rate or behind HTTP 100ms.")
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

    Scenario.Pace resolve(Scenario.Defaults defaults, LoadKind load, RunKind command, boolean gatesOnePoint) {
        Scenario.Pace ofRig = quick ? defaults.quickPace() : defaults.pace();
        LoadKind.Turns closedLoop = new LoadKind.Turns(ofRig.turn(), ofRig.turns() * (gatesOnePoint ? GATED_TURNS : 1));
        LoadKind.Turns usual = quick ? closedLoop : load.usualTurns(closedLoop, command);
        turn = requireNonNullElse(turn, usual.length());
        maxWarmup = requireNonNullElse(maxWarmup, ofRig.maxWarmup());
        if (turn.compareTo(defaults.shortestTurn()) < 0) {
            throw new BadInputException(
                    "A turn of " + Durations.format(turn) + " is too short to measure. Give --turn at least "
                            + Durations.format(defaults.shortestTurn()) + ".");
        }
        // The turns of a search are its steps, however long each is.
        long fitting = usual.length().multipliedBy(usual.count()).dividedBy(turn);
        turns = requireNonNullElse(
                turns,
                usual.count() <= FEWEST_TURNS || load instanceof LoadKind.Search
                        ? usual.count()
                        : (int) Math.max(
                                load instanceof LoadKind.ClosedLoop ? FEWEST_TURNS : FEWEST_TURNS / 2, fitting));
        return new Scenario.Pace(turn, turns, maxWarmup);
    }

    Scenario.Rounds rounds(@Nullable Limits gate) {
        if (gate != null) {
            if (precision != null || quick) {
                throw new BadInputException(
                        "--gate adds rounds until it has decided, so it takes neither --precision nor --quick. Leave that out.");
            }
            maxTime = requireNonNullElse(maxTime, MAX_TIME);
            return new Scenario.Rounds(
                    requireNonNullElse(rounds, 1), MOST_GATED_ROUNDS, null, new Scenario.Gate(gate, maxTime));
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
            maxRounds = requireNonNullElse(maxRounds, MAX_ROUNDS);
            if (maxRounds < Verdict.LEAST_SAMPLES || precision.share() == 0) {
                throw new BadInputException(
                        "--precision must be above 0%, and --max-rounds at least " + Verdict.LEAST_SAMPLES + ".");
            }
            return new Scenario.Rounds(Verdict.LEAST_SAMPLES, maxRounds, precision.share());
        }
        if (quick) {
            return new Scenario.Rounds(1, 1, null);
        }
        rounds = requireNonNullElse(rounds, Verdict.LEAST_SAMPLES);
        return new Scenario.Rounds(rounds, rounds, null);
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
