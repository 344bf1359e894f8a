package dev.pgduel.runner.scenario;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.gate.RunGate;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.PoolSize;
import dev.pgduel.results.summary.Summary;
import java.time.Duration;
import java.util.Set;

/**
 * When a run has had enough rounds. After its least number, it looks at the results after each round, and goes on while some
 * contender is open and the budget allows.
 */
public sealed interface StopRule {

    int least();

    /** The contenders that need more rounds. */
    Set<String> open(StoredRun soFar, Summary standings);

    /** True if a round may begin, given the time from the run's start at which it is expected to end. */
    boolean allows(int round, Duration end);

    /** Whether what was counted before the first round has settled the run. */
    default boolean isSettled(StoredRun counted) {
        return false;
    }

    /** A fixed number of rounds. */
    record Rounds(int least) implements StopRule {

        @Override
        public Set<String> open(StoredRun soFar, Summary standings) {
            return Set.of();
        }

        @Override
        public boolean allows(int round, Duration end) {
            return false;
        }
    }

    /**
     * The fewest rounds that give a verdict, and up to two more for a contender whose pool is undecided. So a pool
     * that lies exactly at the target has up to three chances of 5% to pass.
     */
    record Sized() implements StopRule {
        @Override
        public int least() {
            return Verdict.LEAST_SAMPLES;
        }

        @Override
        public Set<String> open(StoredRun soFar, Summary standings) {
            return standings.sizing().stream()
                    .filter(size -> size.undecided().stream().anyMatch(pool -> pool.p99Micros() != null))
                    .map(PoolSize::contender)
                    .collect(toSet());
        }

        @Override
        public boolean allows(int round, Duration end) {
            return round <= least() + 2;
        }
    }

    /** Rounds until every overall interval is within a margin. */
    record Precision(double margin, int most) implements StopRule {

        @Override
        public int least() {
            return Verdict.LEAST_SAMPLES;
        }

        @Override
        public Set<String> open(StoredRun soFar, Summary standings) {
            // The contenders are ranked against each other, so all stay together.
            return standings.widestMargin() <= margin
                    ? Set.of()
                    : standings.cells().stream().map(Cell::contender).collect(toSet());
        }

        @Override
        public boolean allows(int round, Duration end) {
            return round <= most;
        }
    }

    /** Rounds until every contender has been shown to be within its limits or past them. */
    record Gate(Limits limits, int least, Duration maxTime) implements StopRule {

        @Override
        public Set<String> open(StoredRun soFar, Summary standings) {
            return RunGate.of(soFar, limits).open();
        }

        @Override
        public boolean allows(int round, Duration end) {
            return end.compareTo(maxTime) <= 0;
        }

        @Override
        public boolean isSettled(StoredRun counted) {
            return !limits.needsRounds() || RunGate.of(counted, limits).outcome() == GateResult.Outcome.FAILED;
        }
    }
}
