package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.util.List;

/** How the JVMs of each round are measured under one kind of load. One object serves a whole run. */
interface Measurement {
    /** A resumed run comes with the turns of its earlier rounds. */
    static Measurement of(Scenario scenario, List<Turn> earlier) {
        return scenario.load().match(new LoadKind.Cases<>() {
            @Override
            public Measurement of(LoadKind.ClosedLoop load) {
                return new PlannedTurns(true);
            }

            @Override
            public Measurement of(LoadKind.FixedRate load) {
                return new PlannedTurns(false);
            }

            @Override
            public Measurement of(LoadKind.Sizing load) {
                return new PoolSweep(scenario, load.p99(), earlier);
            }

            @Override
            public Measurement of(LoadKind.Search load) {
                return new SearchTrials(load.p99(), scenario.timing());
            }
        });
    }

    /** Prepares the JVMs, which are warm, for this kind of load. Nothing of it is stored. */
    default void warm(WarmJvms warmJvms) throws IOException {}

    void measure(WarmJvms warmJvms) throws IOException;

    /** True if it loads a contender to its limit, which pgbench and the server's machine then help to explain. */
    default boolean saturates() {
        return false;
    }
}
