package dev.pgduel.runner.server;

import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.results.store.Point;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.workload.SqlWorkload;
import dev.pgduel.workload.script.PgbenchScripts;
import java.util.Optional;

/** A run's server as drivers use it: with the tables of their SQL, a guard against writes, and a count of what they wrote. */
public final class WorkloadServer implements AutoCloseable {
    private final Run run;
    private final SqlWorkload choice;
    private final RunServer server;
    private final PreparedWorkload prepared;
    private final ScriptWatch watch;
    private final boolean mayChangeUsersServer;

    /** Opens the server, and has it accept the scenario's workload, which must be SQL. */
    public WorkloadServer(Run run, Scenario scenario) {
        this.run = run;
        choice = (SqlWorkload) scenario.workload();
        scenario.drivers().forEach(each -> PreparedWorkload.refuseLiftedGuard(each, scenario.writePolicy()));
        mayChangeUsersServer =
                scenario.server().database() != null && scenario.writePolicy().permitsWrites();
        server = new RunServer(run, scenario, true);
        try {
            prepared = prepare(scenario);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
        prepared.warnings().forEach(warning -> run.warn(warning.kind(), warning.message()));
        watch = new ScriptWatch(workload().scripts(), run.manifest()::seconds);
    }

    private PreparedWorkload prepare(Scenario scenario) {
        PreparedWorkload accepted =
                new PreparedWorkload(choice, server.postgres(), run.folder(), scenario.seed(), run::say);
        try {
            scenario.drivers().forEach(accepted::refuseOptionsWithEffects);
            return accepted;
        } catch (RuntimeException e) {
            accepted.close();
            throw e;
        }
    }

    public RunServer server() {
        return server;
    }

    public SqlWorkload choice() {
        return choice;
    }

    /** The contenders' way to the server, with no delay. */
    public Access access() {
        return prepared.guarded(server.access());
    }

    /** The contenders' way to the server, with a point's delay. */
    public Access access(Point point) {
        return prepared.guarded(server.access(point));
    }

    public WorkloadSpec workload() {
        return prepared.spec();
    }

    /** Whether every contender's connections must be read-only. */
    public boolean isReadOnly() {
        return prepared.isReadOnly();
    }

    public ScriptWatch watch() {
        return watch;
    }

    /** The same calls for pgbench, where that can make them. */
    public Optional<PgbenchScripts> pgbenchScripts() {
        return prepared.pgbench();
    }

    /** Undoes the warm-up's writes, where the server is private and began from a set-up. */
    public void beginMeasuring() {
        prepared.restoreData();
        watch.measuringBegins();
    }

    /** Clears what a round has left, and brings the run's warnings up to date. */
    public void endMeasuring() {
        prepared.endRound();
        run.manifest().replaceWarnings(watch.warnings());
    }

    @Override
    public void close() {
        if (mayChangeUsersServer) {
            run.say(Run.written(watch.writingCalls(), server.access().database().address()));
        }
        run.manifest().replaceWarnings(watch.warnings());
        try {
            prepared.close();
        } finally {
            server.close();
        }
    }
}
