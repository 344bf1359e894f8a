package dev.pgduel.engine.server;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.engine.scenario.BuiltInWorkload;
import dev.pgduel.engine.scenario.WorkloadChoice;
import dev.pgduel.engine.script.CustomStatement;
import dev.pgduel.engine.script.ParsedScript;
import dev.pgduel.engine.script.PgbenchScripts;
import dev.pgduel.engine.script.PlainSql;
import dev.pgduel.engine.script.ScriptBinder;
import dev.pgduel.engine.script.Trial;
import dev.pgduel.engine.script.Variables;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A workload that the server has accepted, with the tables that it needs for as long as the run lasts. */
public final class PreparedWorkload implements AutoCloseable {
    private static final Duration SETUP_DEADLINE = Duration.ofMinutes(30);

    /** A script that takes less than this fits into the ramp-up of a short turn. */
    private static final Duration SLOW_SCRIPT = Duration.ofMillis(2);

    private final WorkloadChoice choice;
    private final Database database;
    private final boolean isPrivate;
    private final long seed;
    private final Consumer<String> say;
    private final Schema schema;
    private final WorkloadSpec spec;
    private Optional<PgbenchScripts> pgbench = Optional.empty();

    public PreparedWorkload(
            WorkloadChoice choice, Database database, boolean isPrivate, long seed, Consumer<String> say) {
        this.choice = choice;
        this.database = database;
        this.isPrivate = isPrivate;
        this.seed = Seeds.of(seed, "trial");
        this.say = say;
        this.schema = new Schema(database, say);
        if (!isPrivate && !choice.allowWrites() && (choice.setup() != null || choice.teardown() != null)) {
            throw new BadInputException(
                    "--setup and --teardown would change your server. Give --allow-writes to permit that.");
        }
        try {
            run(choice.setup(), "--setup");
            spec = accept();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private WorkloadSpec accept() {
        try (ServerSession session = ServerSession.open(database)) {
            if (choice.source() instanceof WorkloadChoice.Scripts own) {
                return scripts(own, session);
            }
            return choice.source() instanceof WorkloadChoice.Statement own
                    ? statement(own, session)
                    : builtIn(((WorkloadChoice.Named) choice.source()).workload(), session);
        } catch (DatabaseException e) {
            throw refusal("the workload", e);
        }
    }

    private BadInputException refusal(String what, DatabaseException cause) {
        return Access.refusal(
                what,
                cause,
                cause.reason().equals(Trial.READ_ONLY_TRANSACTION) && !choice.allowWrites()
                        ? "It writes, and would do so many thousands of times. Give --allow-writes if you mean that."
                        : remedy());
    }

    private String remedy() {
        if (!choice.isUsersOwn()) {
            return "A built-in workload needs the right to create a schema.";
        }
        return isPrivate && choice.setup() == null
                ? "The private server is empty: make tables with --setup, or give --db for your own."
                : "Fix the SQL.";
    }

    /** The way to the server for the contenders, on which the user's own SQL cannot write unless that was allowed. */
    public Access guard(Access reached) {
        // A pooler would pass the setting on to its other clients, so there the trial is the only guard.
        boolean readOnly = choice.isUsersOwn() && !choice.allowWrites() && !reached.pooled();
        return readOnly
                ? reached.through(reached.database().withSession("default_transaction_read_only", "on"))
                : reached;
    }

    public WorkloadSpec spec() {
        return spec;
    }

    Optional<PgbenchScripts> pgbench() {
        return pgbench;
    }

    private WorkloadSpec builtIn(BuiltInWorkload workload, ServerSession session) {
        ParsedScript script = workload.script(schema.name());
        pgbench = PgbenchScripts.of(List.of(script), Variables.NONE).filter(same -> workload != BuiltInWorkload.MIXED);
        if (workload.rows == 0) {
            return new WorkloadSpec.Echoes(workload == BuiltInWorkload.MIXED);
        }
        if (!isPrivate && !choice.allowWrites()) {
            throw new BadInputException(
                    "This workload needs a table on your server, in a schema of its own that is dropped at the end. Give --allow-writes to permit that.");
        }
        schema.create();
        if (!isPrivate) {
            schema.announce();
        }
        BuiltInWorkload.tableStatements(schema.name()).forEach(session::execute);
        return WorkloadSpec.Scripts.of(
                ScriptBinder.bind(script, Variables.NONE, session, remedy()).checking(workload.rows));
    }

    private WorkloadSpec statement(WorkloadChoice.Statement own, ServerSession session) {
        Script script =
                CustomStatement.of(own.sql(), own.params(), session).scripts().get(0);
        boolean writes = Trial.of(script, session, choice.allowWrites(), seed).writes();
        pgbench = PgbenchScripts.ofStatement(script).filter(same -> !writes);
        return WorkloadSpec.Scripts.of(script.withWrites(writes));
    }

    private WorkloadSpec scripts(WorkloadChoice.Scripts own, ServerSession session) {
        Variables variables =
                own.scripts().stream().anyMatch(script -> script.slots().contains("scale"))
                        ? own.variables().withScale(session)
                        : own.variables();
        List<Script> scripts = new ArrayList<>();
        Duration slowest = Duration.ZERO;
        for (ParsedScript parsed : own.scripts()) {
            Script script = ScriptBinder.bind(parsed, variables, session, remedy());
            try {
                Trial trial = Trial.of(script, session, choice.allowWrites(), seed);
                scripts.add(script.withWrites(trial.writes()));
                slowest = Collections.max(List.of(slowest, trial.time()));
            } catch (DatabaseException e) {
                throw refusal(parsed.source().origin(), e);
            }
        }
        pgbench = PgbenchScripts.of(own.scripts(), variables);
        return new WorkloadSpec.Scripts(
                scripts, scripts.size() > 1 && slowest.compareTo(SLOW_SCRIPT) > 0 ? slowest : Duration.ZERO);
    }

    private void run(@Nullable PlainSql sql, String option) {
        if (sql != null) {
            say.accept("Running " + option + ".");
            try (ServerSession session = ServerSession.open(database, SETUP_DEADLINE)) {
                sql.run(session);
            }
        }
    }

    @Override
    public void close() {
        try {
            run(choice.teardown(), "--teardown");
        } catch (BadInputException | DatabaseException e) {
            say.accept("--teardown did not finish, so run the rest of it yourself. "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
        schema.close();
    }
}
