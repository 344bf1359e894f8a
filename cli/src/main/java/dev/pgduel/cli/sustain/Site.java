package dev.pgduel.cli.sustain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.render.PlainText;
import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Settings;
import dev.pgduel.api.internal.Durations;
import dev.pgduel.cli.scenario.ServerChoice;
import dev.pgduel.cli.server.Access;
import dev.pgduel.cli.server.Schema;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.TestbedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one leg writes: a server with the leg's settings, and a fresh schema that is dropped at the end. */
final class Site implements AutoCloseable {
    /** For a checkpoint, or for counting hundreds of millions of rows. */
    private static final Duration SLOW_WORK = Duration.ofMinutes(30);

    private static final String TABLES =
            "select format('%I.%I', schemaname, tablename) from pg_tables where schemaname = ?";
    private static final String DROP_INDEXES = """
  select format('alter table %s drop constraint if exists %I cascade', conrelid::regclass, conname) from pg_constraint
  where connamespace = ?::text::regnamespace and contype in ('p', 'u', 'x')
  union all select format('drop index if exists %I.%I', schemaname, indexname) from pg_indexes where schemaname = ?""";

    private final Schema schema;
    private final Variant variant;
    private final RunOfLegs run;
    private final @Nullable PrivateServer own;
    private final @Nullable Path folder;
    private final Access access;

    /** Without {@code ownSchema}, the leg writes to the user's own tables. */
    Site(
            RunOfLegs run,
            ServerChoice choice,
            @Nullable Path dataDir,
            Variant variant,
            int connections,
            boolean ownSchema) {
        this.run = run;
        this.variant = variant;
        Database given = choice.database();
        own = given == null ? start(choice, requireNonNull(dataDir), variant, connections) : null;
        folder = dataDir;
        Access reached = given == null
                ? Access.direct(requireNonNull(own).database())
                : withSettings(given, variant, connections, ownSchema);
        schema = new Schema(reached.database(), run::say);
        access = ownSchema ? reached.through(reached.database().withSession("search_path", schema.name())) : reached;
        try {
            if (ownSchema) {
                schema.create();
            }
        } catch (DatabaseException e) {
            close();
            throw new BadInputException(
                    "The server refuses: " + PlainText.oneLine(String.valueOf(e.getMessage()))
                            + ". A leg needs the right to create a schema.",
                    e);
        }
    }

    private static PrivateServer start(ServerChoice choice, Path dataDir, Variant variant, int connections) {
        Map<String, String> settings = new HashMap<>(ServerChoice.roomFor(connections));
        settings.putAll(variant.settings());
        try {
            return PrivateServer.start(choice.binaries(), settings, dataDir);
        } catch (TestbedException e) {
            throw variant.settings().isEmpty()
                    ? e
                    : new BadInputException(e.getMessage() + "\nCheck the name and the value of --set.", e);
        }
    }

    /** The user's server keeps its configuration: a setting goes into each session, and only where a session may have it. */
    private static Access withSettings(Database given, Variant variant, int connections, boolean ownSchema) {
        Access access = Access.inspect(given, Settings.EQUAL);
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
            throw new BadInputException(
                    "The server refuses --set: " + PlainText.oneLine(String.valueOf(e.getMessage()))
                            + ". On your own server only a session's settings can be set. Leave out --db to try any other.",
                    e);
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
            if (variant.noIndexes()) {
                session.query(DROP_INDEXES, schema.name(), schema.name()).forEach(session::execute);
            }
            if (variant.unlogged()) {
                session.query(TABLES, schema.name())
                        .forEach(table -> session.execute("alter table " + table + " set unlogged"));
            }
        } catch (DatabaseException e) {
            throw new BadInputException(
                    "The server refuses the set-up: " + PlainText.oneLine(String.valueOf(e.getMessage()))
                            + ". Mend --setup.",
                    e);
        }
    }

    /** Writes out what is pending, and then leaves the disk alone for a while. */
    void settle(Duration coolDown) {
        if (own == null) {
            schema.announce();
        }
        try (ServerSession session = session()) {
            session.execute("checkpoint");
        } catch (DatabaseException e) {
            run.warn(
                    new Warning(
                            Warning.Kind.SKIPPED,
                            "This user may not ask for a checkpoint, so a leg may inherit unwritten pages. Grant pg_checkpoint."));
        }
        if (!coolDown.isZero()) {
            run.say("Cooling down for " + Durations.format(coolDown) + ".");
            run.rest(coolDown);
        }
    }

    LegProbes probes(Path temperatures) throws IOException {
        return new LegProbes(access, folder, temperatures, own == null ? null : own.process());
    }

    Optional<DiskGuard> guard() {
        return Optional.ofNullable(folder).map(DiskGuard::of);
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
