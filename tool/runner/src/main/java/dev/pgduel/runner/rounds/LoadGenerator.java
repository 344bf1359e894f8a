package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.explain.FirstLook;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.runner.server.WorkloadServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One way of putting load on contenders: through JMH, through an echo server, or on a service. It lasts for a whole run. */
public interface LoadGenerator extends AutoCloseable {

    /** Sets a load generator up, with its database. */
    interface Opener {
        LoadGenerator open(Run run, Scenario scenario) throws IOException;
    }

    /** The database, unless it is out of this run's sight. */
    Optional<RunServer> server();

    /** The same database with the SQL that is sent to it, where pgduel is what sends that. */
    default Optional<WorkloadServer> sql() {
        return Optional.empty();
    }

    /** Watches what each contender sends to the database, before anything is timed. */
    default void lookFirst(Run run, Scenario scenario) throws IOException {
        Optional<WorkloadServer> sql = sql();
        if (sql.isPresent()) {
            FirstLook.take(run, scenario, sql.get());
        }
    }

    /** The least length of a turn that gives the latency of a closed loop. A shorter one gives only the rate and the costs. */
    Duration longTurn();

    /** Whether a measured JVM runs on more than one core, where a closed loop takes long to settle. */
    default boolean hasSeveralCores(Scenario scenario, Cores placement) {
        return scenario.jvmCores(placement) > 1;
    }

    /** How long a turn takes, with its ramp-up, its drain and the reading of the meters. */
    default Duration timeOf(TurnPlan turn) {
        return turn.length()
                .plus(turn.point().rate() == null ? turn.ramp().multipliedBy(turn.isShort() ? 2 : 1) : turn.ramp())
                .plusMillis(turn.isShort() ? 5 : 25);
    }

    /**
     * Whether its JVMs hold so much code that they go on getting a little faster for minutes. Their compilers must then be
     * quiet for longer, and all stop warming together, so that none is ahead of another.
     */
    default boolean warmsSlowly() {
        return false;
    }

    /**
     * How many blocks of short turns are played at one point before another point has its turn. More than one lets the
     * machine's drift into the curve over the thread counts, and pays only where a change of point is slow.
     */
    default int blocksInSeries() {
        return 1;
    }

    /** Plays a series, and returns its turns. Those of one contender may come as their sum. */
    default List<Turn> play(Schedule.Series series, Map<String, ContenderJvm> jvms) throws IOException {
        List<Turn> turns = new ArrayList<>();
        for (String label : series.contenders()) {
            turns.add(requireNonNull(jvms.get(label)).take(series.turn()));
        }
        return turns;
    }

    /** Gives these JVMs some unmeasured turns from JMeter, if JMeter is to send the measured ones. */
    default List<Turn> rehearse(List<ContenderJvm> jvms, Point point) throws IOException {
        return List.of();
    }

    /** Called after the first phase of the warm-up, while every process can still use all cores. */
    default void afterPriming(Map<String, ContenderJvm> jvms) throws IOException {}

    /** The jars that a contender runs on. */
    default List<Path> jars(Contender contender) throws IOException {
        return contender.jars();
    }

    /** The processes, other than the database, that are kept off the measured JVMs' cores. */
    default List<Long> helperPids() {
        return List.of();
    }

    /** Starts a JVM for one of the scenario's contenders. It need not wait until that is ready. */
    ContenderJvm start(Contender contender, int round, Cores placement) throws IOException;

    /** Measures a reference such as pgbench, once the first round's JVMs have ended. */
    default List<Evidence.Reference> references(int round, Cores placement) throws IOException {
        return List.of();
    }

    /** Called after the last round, if the run has not failed. */
    default void finish() throws IOException {}

    @Override
    void close();
}
