package dev.pgduel.runner.server;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.BuiltInWorkload;
import dev.pgduel.workload.SqlWorkload;
import dev.pgduel.workload.WriteWorkload;
import dev.pgduel.workload.script.CustomStatement;
import dev.pgduel.workload.script.Hazards;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.PgbenchScripts;
import dev.pgduel.workload.script.ScriptBinder;
import dev.pgduel.workload.script.Sequences;
import dev.pgduel.workload.script.SideEffects;
import dev.pgduel.workload.script.SqlSource;
import dev.pgduel.workload.script.Trial;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A workload that the server has accepted, with the tables that it needs for as long as the run lasts.
 *
 * <p>The order of the checks protects the user's database. What is plainly a write is refused before anything has run. Then
 * the set-up runs, the SQL is searched for effects that a rollback cannot undo, and only then is each script tried once.
 * Closing undoes what the constructor did, in reverse.
 */
public final class PreparedWorkload implements AutoCloseable {

    /** A script that takes less than this fits into the ramp-up of a short turn. */
    private static final Duration SLOW_SCRIPT = Duration.ofMillis(2);

    private final SqlWorkload choice;
    private final Access reached;
    private final boolean isPrivate;
    private final WritePolicy policy;
    private final Optional<Snapshot> snapshot;
    private final SetUp setUp;
    private final long seed;

    private final Schema schema;
    private final WorkloadSpec spec;
    private Optional<PgbenchScripts> pgbench = Optional.empty();
    private Duration slowest = Duration.ZERO;
    private boolean readOnlyRole;
    private final Sequences sequences;
    private final List<Warning> warnings = new ArrayList<>();

    /** The folder is null where there is no run to resume. */
    public PreparedWorkload(
            SqlWorkload choice, Postgres postgres, @Nullable RunFolder folder, long seed, Consumer<String> say) {
        this.choice = choice;
        this.reached = postgres.access();
        this.isPrivate = postgres.own() != null;
        this.policy = choice.writePolicy(isPrivate);
        this.seed = Seeds.of(seed, "trial");
        this.schema = new Schema(reached.database(), say);

        this.setUp = new SetUp(choice, reached.database(), isPrivate, isPrivate ? null : folder, say);
        this.sequences = folder == null ? Sequences.temporary() : Sequences.of(folder);
        if (!isPrivate && choice.setup() != null && choice.source() instanceof SqlWorkload.Scripts own) {
            // The server could name more problems, but it is not changed for a run that cannot start.
            SqlSource.refuse(own.scripts().stream()
                    .flatMap(script -> script.problems().stream())
                    .toList());
        }
        refusePlainWrites();
        try {
            spec = setUp.before(this::accept);
            snapshot = isPrivate
                            && choice.setup() != null
                            && spec.scripts().stream().anyMatch(Script::writes)
                    ? Optional.of(new Snapshot(reached.database(), say))
                    : Optional.empty();
        } catch (RuntimeException e) {
            setUp.close();
            schema.close();
            throw e;
        }
    }

    /** Refuses what is known to change the user's server without asking it, so that none of the workload has run there. */
    private void refusePlainWrites() {
        if (isPrivate || policy.permitsWrites()) {
            return;
        }
        if (choice.setup() != null || choice.teardown() != null) {
            throw new BadInputException("--setup and --teardown would change your server. " + policy.remedy());
        }
        if (policy == WritePolicy.IMPORTED_READ_ONLY) {
            choice.scripts().stream()
                    .filter(ParsedScript::changesRows)
                    .findFirst()
                    .ifPresent(script -> {
                        throw new BadInputException(
                                script.source().origin() + " would change your server. " + policy.remedy());
                    });
        }
    }

    private WorkloadSpec accept() {
        try (ServerSession session = ServerSession.open(reached.database())) {
            if (choice.source() instanceof SqlWorkload.Scripts own) {
                return scripts(own, session);
            }
            return choice.source() instanceof SqlWorkload.Statement own
                    ? statement(own, session)
                    : builtIn((SqlWorkload.Named) choice.source(), session);
        } catch (DatabaseException e) {
            throw refusal("the workload", e);
        }
    }

    private BadInputException refusal(String what, DatabaseException cause) {
        return Access.refusal(what, choice.isImported() ? Script.withoutText(cause) : cause, remedy(cause));
    }

    private String remedy(DatabaseException cause) {
        if (cause.reason().equals(Trial.READ_ONLY_TRANSACTION) && !policy.permitsWrites()) {
            return policy.remedyForWrite();
        }
        return isPrivate && cause.reason().equals(PrivateServer.CANNOT_CONNECT)
                ? PrivateServer.CONNECTS_NOWHERE
                : remedy();
    }

    private String remedy() {
        if (!choice.isUsersOwn()) {
            return "A built-in workload needs the right to create a schema.";
        }
        return isPrivate && choice.setup() == null
                ? "The private server is empty: make tables with --setup, or give --db for your own."
                : "Fix the SQL.";
    }

    /** Returns the same way to the server, on which the user's own SQL cannot write unless that was allowed. */
    public Access guarded(Access way) {
        // A pooler would pass the setting on to its other clients.
        return isGuarded() && !reached.pooled() ? way.through(way.database().readOnly()) : way;
    }

    private boolean isGuarded() {
        return choice.isUsersOwn() && !policy.permitsWrites();
    }

    /** Whether the contenders' connections are meant to be read-only: by pgduel's setting, or behind a pooler by the role's. */
    boolean isReadOnly() {
        return isGuarded() && (!reached.pooled() || readOnlyRole);
    }

    /** Refuses a contender whose options ask for connections that can write. */
    public static void refuseLiftedGuard(DriverContender contender, WritePolicy policy) {
        if (contender.hasDriver()
                && !policy.permitsWrites()
                && contender.options().values().stream().anyMatch(Hazards::liftsGuard)) {
            throw new BadInputException("An option of " + contender.label()
                    + " would lift the read-only guard. Leave it out. " + policy.remedy());
        }
    }

    /** A pool may be given SQL of its own, to run on each new connection or to check one. */
    public void refuseOptionsWithEffects(DriverContender contender) {
        contender.options().forEach((name, value) -> {
            if (contender.hasDriver() && name.matches("(?i).*(sql|query)")) {
                try (ServerSession session = ServerSession.open(reached.database())) {
                    hasEffects("The option " + name + " of " + contender.label(), List.of(value), session);
                }
            }
        });
    }

    /**
     * Refuses an effect that the user has not permitted, before anything has run. Returns true if there is a permitted
     * one.
     */
    private boolean hasEffects(String what, List<String> statements, ServerSession session) {
        List<SideEffects.Effect> effects = SideEffects.of(statements, session);
        for (SideEffects.Effect effect : effects) {
            if (!policy.permits(effect)) {
                throw new BadInputException(what + " can reach " + effect + ", "
                        + (effect.reach() == SideEffects.Reach.UNKNOWN
                                ? "and pgduel cannot see whether that has an effect which a read-only transaction lets through."
                                : "which has an effect that "
                                        + (policy.permitsWrites()
                                                ? "reaches beyond the private server."
                                                : "a read-only transaction does not stop."))
                        + " It would run many thousands of times. " + policy.remedy()
                        + (isPrivate && effect.reach() == SideEffects.Reach.BEYOND
                                ? " " + PrivateServer.CONNECTS_NOWHERE
                                : ""));
            }
        }
        return effects.stream().anyMatch(effect -> effect.reach() != SideEffects.Reach.UNKNOWN);
    }

    /**
     * Tries a script, and marks it as writing if it did so or may do so for other values. Behind a pooler nothing would
     * stop the latter, so there it is refused.
     */
    private Script tried(Script script, boolean hasEffects, ServerSession session) {
        if (reached.pooled() && script.begins(mode -> mode.isolation() != SteppedTransaction.Isolation.DEFAULT)) {
            throw new BadInputException(
                    "The script " + script.name()
                            + " gives BEGIN an isolation level. JDBC sets that for the session, which a pooler would pass on to its other clients. Follow a plain BEGIN with SET TRANSACTION.");
        }
        Trial trial = Trial.of(script, session, policy, seed);
        slowest = Collections.max(List.of(slowest, trial.time()));
        readOnlyRole = session.setting("transaction_read_only").equals("on");
        Optional<String> doubt = trial.writes() || isReadOnly()
                ? Optional.empty()
                : Hazards.mayWrite(script, Inspection.namesThatMayWrite(session));
        if (doubt.isPresent() && isGuarded()) {
            throw new BadInputException("Your SQL may write through " + doubt.get()
                    + ", and behind a pooler pgduel cannot make its connections read-only. Give --db the server itself,"
                    + " or log in as a role that has default_transaction_read_only = on. " + policy.remedy());
        }
        Script stored = choice.hidesErrorText() ? script.hidingErrorText() : script;
        return stored.withWrites(
                trial.writes() || doubt.isPresent() || hasEffects,
                trial.writes() ? Trial.canRepeat(script, session, seed) : doubt.isEmpty());
    }

    public WorkloadSpec spec() {
        return spec;
    }

    Optional<PgbenchScripts> pgbench() {
        return pgbench;
    }

    /** Returns the warnings about the scripts. */
    public List<Warning> warnings() {
        return warnings;
    }

    /** On a private server, puts back the rows that the set-up made. */
    void restoreData() {
        snapshot.ifPresent(Snapshot::restore);
    }

    /** Empties the table of {@code batch-insert}, which would otherwise fill a disk. */
    void endRound() {
        if (choice.is(BuiltInWorkload.BATCH_INSERT)) {
            schema.execute("truncate " + pairs());
        }
    }

    private String pairs() {
        return schema.name() + ".pairs";
    }

    private WorkloadSpec builtIn(SqlWorkload.Named named, ServerSession session) {
        BuiltInWorkload workload = named.workload();
        if (workload == BuiltInWorkload.BATCH_INSERT) {
            makeSchema();
            session.execute(WriteWorkload.BATCH_INSERT.createTable(pairs()));
            return WorkloadSpec.Scripts.of(WriteWorkload.BATCH_INSERT
                    .into(pairs())
                    .scripts()
                    .get(0)
                    .batched(named.batch())
                    .checking(named.batch())
                    .withWrites(true, true));
        }
        ParsedScript script = workload.script(schema.name());
        pgbench = PgbenchScripts.of(List.of(script), Variables.NONE).filter(same -> workload != BuiltInWorkload.MIXED);
        if (workload.rows == 0) {
            return new WorkloadSpec.Echoes(workload == BuiltInWorkload.MIXED);
        }
        makeSchema();
        session.execute(BuiltInWorkload.itemsTable(schema.name()));
        ScriptBinder.Bound bound =
                bind(List.of(script), Variables.NONE, session).get(0);
        SqlSource.refuse(bound.problems());
        return WorkloadSpec.Scripts.of(requireNonNull(bound.script())
                .checking(workload.rows)
                .withWrites(workload == BuiltInWorkload.TRANSACTION, true));
    }

    private List<ScriptBinder.Bound> bind(List<ParsedScript> scripts, Variables variables, ServerSession session) {
        return ScriptBinder.bind(scripts, variables, sequences, new ScriptBinder.Server(session, policy, remedy()));
    }

    private void makeSchema() {
        if (!isPrivate && !policy.permitsWrites()) {
            throw new BadInputException(
                    "This workload needs a table on your server, in a schema of its own that is dropped at the end. "
                            + policy.remedy());
        }
        schema.create();
        if (!isPrivate) {
            schema.announce();
        }
    }

    private WorkloadSpec statement(SqlWorkload.Statement own, ServerSession session) {
        boolean hasEffects = hasEffects("Your statement", List.of(own.sql().numbered()), session);
        Script script = tried(CustomStatement.of(own.sql(), own.params(), session, sequences), hasEffects, session);
        pgbench = PgbenchScripts.ofStatement(script).filter(same -> !script.writes() && own.batch() == 1);
        return WorkloadSpec.Scripts.of(script.batched(own.batch()));
    }

    private WorkloadSpec scripts(SqlWorkload.Scripts own, ServerSession session) {
        Variables variables = (own.scripts().stream().anyMatch(script -> script.reads("scale"))
                        ? own.variables().withScale(session)
                        : own.variables())
                .withSeeds(seed);
        List<ParsedScript> withEffects = own.scripts().stream()
                .filter(script -> hasEffects(script.source().origin(), script.statements(), session))
                .toList();
        List<Script> scripts = new ArrayList<>();
        List<BadInputException> problems = new ArrayList<>();
        for (ScriptBinder.Bound bound : bind(own.scripts(), variables, session)) {
            problems.addAll(bound.problems());
            warnings.addAll(bound.warnings());
            try {
                if (bound.script() != null) {
                    scripts.add(tried(bound.script(), withEffects.contains(bound.parsed()), session));
                }
            } catch (DatabaseException e) {
                problems.add(refusal(bound.parsed().source().origin(), e));
            } catch (BadInputException e) {
                problems.add(e);
            }
        }
        SqlSource.refuse(problems);
        pgbench = PgbenchScripts.of(own.scripts(), variables);
        return new WorkloadSpec.Scripts(
                scripts, scripts.size() > 1 && slowest.compareTo(SLOW_SCRIPT) > 0 ? slowest : Duration.ZERO);
    }

    @Override
    public void close() {
        snapshot.ifPresent(Snapshot::close);
        setUp.close();
        schema.close();
    }
}
