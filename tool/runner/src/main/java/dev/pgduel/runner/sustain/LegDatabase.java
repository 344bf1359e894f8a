package dev.pgduel.runner.sustain;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Settings;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.server.Access;
import dev.pgduel.runner.server.Postgres;
import dev.pgduel.runner.server.Schema;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.TestbedException;
import dev.pgduel.testbed.probe.NodeExporter;
import dev.pgduel.workload.script.SqlSource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one leg writes: a server with the leg's settings, and a fresh schema that is dropped at the end. */
final class LegDatabase implements AutoCloseable {
    /** For a checkpoint, or for counting hundreds of millions of rows. */
    private static final Duration SLOW_WORK = Duration.ofMinutes(30);

    private static final String USUAL_DATA_FOLDER = "/var/lib/postgresql";

    private static final String TABLES =
            "select format('%I.%I', schemaname, tablename) from pg_tables where schemaname = ?";
    private static final String DROP_INDEXES = """
  select format('alter table %s drop constraint if exists %I cascade', conrelid::regclass, conname) from pg_constraint
  where connamespace = ?::text::regnamespace and contype in ('p', 'u', 'x')
  union all select format('drop index if exists %I.%I', schemaname, indexname) from pg_indexes where schemaname = ?""";

    private final Schema schema;
    private final Variant variant;
    private final Run run;
    private final LegPlan plan;
    private final @Nullable PrivateServer own;
    private final Access access;

    /** Without {@code ownSchema}, the leg writes to the user's own tables. */
    LegDatabase(Run run, LegPlan plan, Variant variant, int connections, boolean ownSchema) {
        this.run = run;
        this.plan = plan;
        this.variant = variant;
        Postgres postgres = open(plan, variant, connections);
        own = postgres.own();
        Access reached =
                own != null ? postgres.access() : withSettings(postgres.access(), variant, connections, ownSchema);
        schema = new Schema(reached.database(), run::say);
        access = ownSchema ? reached.through(reached.database().withSession("search_path", schema.name())) : reached;
        try {
            if (ownSchema) {
                schema.create();
            }
        } catch (DatabaseException e) {
            close();
            throw Access.refusal("a schema", e, "A load needs the right to create one.");
        }
    }

    private static Postgres open(LegPlan plan, Variant variant, int connections) {
        try {
            return Postgres.open(plan.server(), Settings.EQUAL, connections, variant.settings(), plan.disk());
        } catch (TestbedException e) {
            throw variant.settings().isEmpty()
                    ? e
                    : new BadInputException(e.getMessage() + "\nCheck the name and the value of --set.", e);
        }
    }

    /** The user's server keeps its configuration: a setting goes into each session, and only where a session may have it. */
    private static Access withSettings(Access access, Variant variant, int connections, boolean ownSchema) {

        if (access.pooled() && (ownSchema || !variant.settings().isEmpty())) {
            throw new BadInputException(
                    "A pooler would pass this run's schema and settings on to its other clients. Give --db the server itself.");
        }
        access.requireConnections(connections + 2);
        Database database = access.database();
        try (ServerSession session = ServerSession.open(database)) {
            for (Map.Entry<String, String> setting : variant.settings().entrySet()) {
                session.query("select set_config(?, ?, true)", setting.getKey(), setting.getValue());
                database = database.withSession(setting.getKey(), setting.getValue());
            }
        } catch (DatabaseException e) {
            throw Access.refusal(
                    "--set",
                    e,
                    "On your own server only a session's settings can be set. Leave out --db to try any other.");
        }
        return access.through(database);
    }

    Access access() {
        return access;
    }

    Manifest.Server facts() {
        return access.facts(own);
    }

    ServerSession session() {
        return ServerSession.open(access.database(), SLOW_WORK);
    }

    /** Runs the statements that make the tables, and then applies the variant to them. */
    void furnish(List<String> statements) {
        try (ServerSession session = session()) {
            statements.forEach(session::execute);
            if (session.hasOpenTransaction()) {
                throw new BadInputException(
                        "A transaction in --setup is never committed, so its work would be lost. End it with COMMIT.");
            }
            if (variant.noIndexes()) {
                session.query(DROP_INDEXES, schema.name(), schema.name()).forEach(session::execute);
            }
            if (variant.unlogged()) {
                session.query(TABLES, schema.name())
                        .forEach(table -> session.execute("alter table " + table + " set unlogged"));
            }
        } catch (DatabaseException e) {
            // The run stores why it ended, and the server's message may quote the set-up.
            run.say("The server says: " + SqlSource.reason(e) + ".");
            throw Access.refusal("the set-up", Script.withoutText(e), "Fix --setup.");
        }
    }

    /** Writes out what is pending, and before each leg but the first leaves the disk alone for a while. */
    void settle(int leg) {
        if (own == null) {
            schema.announce();
        }
        try (ServerSession session = session()) {
            session.execute("checkpoint");
        } catch (DatabaseException e) {
            run.warn(
                    Warning.Kind.SKIPPED,
                    "This user may not ask for a checkpoint, so a load may inherit unwritten pages. Grant pg_checkpoint.");
        }
        if (leg > 1 && !plan.coolDown().isZero()) {
            run.say("Cooling down for " + Durations.format(plan.coolDown()) + ".");
            run.abort().sleep(plan.coolDown());
        }
    }

    void sayWritten(long calls) {
        if (own == null) {
            run.say(Run.written(calls, access.database().address()));
        }
    }

    LegProbes probes() throws IOException {
        return new LegProbes(access, machine(), own == null ? null : own.process());
    }

    private @Nullable WatchedMachine machine() throws IOException {
        NodeExporter exporter = run.watch(plan.server());
        if (exporter == null) {
            return plan.disk() == null ? null : WatchedMachine.here(plan.disk(), plan.temperatures());
        }
        try (ServerSession session = session()) {
            // Only a user who may read all settings sees this one.
            Optional<String> folder =
                    session.query("select setting from pg_settings where name = 'data_directory'").stream()
                            .findFirst();
            WatchedMachine machine = WatchedMachine.through(exporter, folder.orElse(USUAL_DATA_FOLDER));
            machine.disk()
                    .ifPresent(disk -> run.say("Watching the free space of " + disk.mountPoint()
                            + " on the server's machine."
                            + (folder.isPresent() ? "" : " If its data lies elsewhere, grant pg_read_all_settings.")));
            return machine;
        }
    }

    @Override
    public void close() {
        if (own != null) {
            own.close();
        } else {
            schema.close();
        }
    }
}
