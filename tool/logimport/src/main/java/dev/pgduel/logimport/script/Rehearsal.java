package dev.pgduel.logimport.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.logimport.traffic.Call;
import dev.pgduel.logimport.traffic.CallableStatements;
import dev.pgduel.logimport.traffic.LoggedRoles;
import dev.pgduel.logimport.traffic.Place;
import dev.pgduel.logimport.traffic.Shape;
import dev.pgduel.logimport.traffic.Traffic;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.script.ScriptBinder;
import dev.pgduel.workload.script.Sequences;
import dev.pgduel.workload.script.SideEffects;
import dev.pgduel.workload.script.Trial;
import dev.pgduel.workload.script.TrialClient;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Drafts scripts against a copy of the database. Each is proved and then tried, in transactions that are rolled back.
 *
 * <p>On a private server, its writes are repaired before the trial. A server of the user's is only read: a transaction is
 * left out, before any of it runs, if its text or the catalogue shows that it does more than read. The rest are tried in
 * read-only transactions, where the server refuses a write that was hidden in a function.
 */
public final class Rehearsal implements Drafter {
    private static final int CALLS = 20;
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int MOST_VALUES = 20_000;

    private final ServerSession session;
    private final boolean isPrivate;
    private final boolean hasPolicies;
    private final KeyUses keyUses;
    private final boolean hasMillis;
    private final Sequences sequences;
    private final long seed = new SecureRandom().nextInt(Integer.MAX_VALUE);

    public Rehearsal(ServerSession session, boolean isPrivate, Traffic traffic, Path scratch) {
        this.session = session;
        this.isPrivate = isPrivate;
        hasMillis = traffic.hasMillis();
        hasPolicies = session.number("select count(*) from pg_class where relrowsecurity") > 0;
        keyUses = new KeyUses(traffic.kinds.shapes());
        sequences = new Sequences(() -> scratch);
    }

    @Override
    public Result of(List<Call> logged, Names taken) {
        List<Call> sample = hasPolicies ? asLoggedRoles(logged) : logged;
        List<Call> shorter = CallableStatements.withoutOutParameters(sample).orElse(null);
        // Random letters may not pass a check on a text key, such as an e-mail address. Letters before the old text
        // may.
        List<Supplier<Result>> ways = new ArrayList<>(List.of(() -> attempt(sample, taken, false)));
        ways.addAll(shorter == null ? List.of() : List.of(() -> attempt(shorter, taken, false)));
        ways.addAll(isPrivate ? List.of(() -> attempt(sample, taken, true)) : List.of());
        BadInputException first = null;
        for (Supplier<Result> way : ways) {
            try {
                return way.get();
            } catch (BadInputException e) {
                first = requireNonNullElse(first, e);
            } catch (DatabaseException e) {
                if (!session.answers()) {
                    throw e;
                }
                boolean wrote = !isPrivate && e.reason().equals(Trial.READ_ONLY_TRANSACTION);
                first = requireNonNullElse(first, wrote ? Refusals.onlyReads() : Refusals.of(e));
            }
        }
        throw requireNonNull(first);
    }

    /** Row-level security shows each role other rows, and a superuser all of them. */
    private List<Call> asLoggedRoles(List<Call> sample) {
        Set<String> users = sample.stream().map(Call::user).collect(Collectors.toSet());
        if (users.contains("")) {
            throw new BadInputException(
                    "the database has row-level security, and the log does not say which role ran it:"
                            + " log with log_line_prefix = '%m [%p] %u@%d '");
        }
        if (!session.query("select rolname from pg_roles").containsAll(users)) {
            throw new BadInputException("the database has row-level security, and lacks a role that ran it:"
                    + " start the dump with the output of pg_dumpall --roles-only --no-role-passwords");
        }
        return users.equals(Set.copyOf(session.query("select current_user"))) ? sample : LoggedRoles.takenBy(sample);
    }

    private Result attempt(List<Call> sample, Names taken, boolean keepsText) {
        boolean hasEffects = hasEffects(sample);
        if (!isPrivate && hasEffects) {
            throw Refusals.onlyReads();
        }
        Draft draft = proved(sample, taken);
        int numbers = isPrivate ? session.inTransaction(() -> repair(draft, keepsText)) : 0;
        if (draft.kept.isEmpty()) {
            throw new BadInputException(
                    "each of its calls names a row that the database lacks: use a dump from after the log");
        }
        return new Result(draft, tried(draft, numbers) || hasEffects, numbers);
    }

    /** Returns how many keys a call counts out. */
    private int repair(Draft draft, boolean keepsText) {
        draft.steps.stream().filter(Rehearsal::prepares).forEach(step -> new Proof(session, step).run());
        // The rows of all the calls are looked up at once, and a policy would hide those of other tenants.
        session.execute("set local role none");
        Catalogue catalogue = new Catalogue(session);
        int numbers = KeyRepairs.apply(draft, catalogue, keyUses, keepsText);
        VersionRepairs.apply(draft, catalogue);
        return numbers;
    }

    /** Whether the calls do more than read, although a read-only transaction would let them. It refuses what no rollback undoes. */
    private boolean hasEffects(List<Call> sample) {
        List<SideEffects.Effect> effects = SideEffects.of(
                sample.stream()
                        .flatMap(call -> call.statements().stream())
                        .map(statement -> statement.shape().pattern)
                        .distinct()
                        .map(pattern -> pattern.replaceAll("[\\x00-\\x02]", " '' "))
                        .toList(),
                session);
        for (SideEffects.Effect effect : effects) {
            if (effect.reach() == SideEffects.Reach.SERVER || effect.reach() == SideEffects.Reach.BEYOND) {
                throw new BadInputException("it can reach " + effect + ", which no rollback would undo");
            }
        }
        return !effects.isEmpty();
    }

    /** A statement that cannot be proved with variables is drafted again with its literals. */
    private Draft proved(List<Call> sample, Names taken) {
        Set<String> keptWhole = new HashSet<>();
        Draft.Rules rules =
                new Draft.Rules((shape, place) -> place == Place.FIXED || keptWhole.contains(shape.pattern), hasMillis);
        while (true) {
            Draft draft = Draft.of(sample, taken, rules);
            draft.parse();
            if (!isPrivate && draft.writes()) {
                throw Refusals.onlyReads();
            }
            if (session.inTransaction(() -> prove(draft, keptWhole))) {
                if (!keptWhole.isEmpty()) {
                    draft.changes.add("A statement keeps its literals, because variables would change its meaning.");
                }
                return draft;
            }
        }
    }

    private boolean prove(Draft draft, Set<String> keptWhole) {
        if (!isPrivate) {
            session.execute("set transaction read only");
        }
        for (DraftStep step : draft.steps) {
            Proof proof = new Proof(session, step);
            Optional<BadInputException> failure = proof.failure();
            if (failure.isPresent()) {
                boolean wasRewritten = step.hasArrays() || step.shape.text.indexOf(Shape.LITERAL) >= 0;
                if (wasRewritten && keptWhole.add(step.shape.pattern)) {
                    return false;
                }
                throw failure.get();
            }
            if (prepares(step)) {
                proof.run();
            }
        }
        return true;
    }

    /** Whether the names in later steps may depend on it. */
    private static boolean prepares(DraftStep step) {
        return step.shape.isSetting() || step.shape.words.startsWith("create ");
    }

    /** Runs the script, and says whether it writes. */
    private boolean tried(Draft draft, int numbers) {
        Script script = bind(draft, numbers);
        if (!Trial.of(script, session, policy(), seed).writes()) {
            return draft.writes();
        }
        repeat(draft, script);
        return true;
    }

    private WritePolicy policy() {
        return isPrivate ? WritePolicy.PRIVATE_COPY : WritePolicy.IMPORTED_READ_ONLY;
    }

    private Script bind(Draft draft, int numbers) {
        Draft.Values values = draft.values(MOST_VALUES, Integer.MAX_VALUE);
        Map<List<String>, Generator> params = new LinkedHashMap<>();
        draft.generators.forEach((name, generator) -> params.put(List.of(name), Generator.parse(generator)));
        if (!values.rows().isEmpty()) {
            params.put(values.names(), new Generator.FileRows(values.rows()));
        }
        ScriptBinder.Bound bound = ScriptBinder.bind(
                        List.of(draft.parse()),
                        new Variables(Map.of(Names.KEYS_PER_CALL, Integer.toString(numbers)), params).withSeeds(seed),
                        sequences,
                        new ScriptBinder.Server(session, policy(), ""))
                .get(0);
        Refusals.requireNone(bound.problems());
        return requireNonNull(bound.script());
    }

    /** Plays each call twice with the same values, as a long run will. */
    private void repeat(Draft draft, Script script) {
        Workload workload =
                WorkloadSpec.Scripts.of(script.withWrites(true, true)).build(seed);
        Workload.Calls calls = workload.calls(0);
        List<DatabaseException> failures = new ArrayList<>();
        long giveUp = System.nanoTime() + PATIENCE.toNanos();
        int tried = 0;
        int unchanged = 0;
        for (; tried < CALLS && (tried == 0 || System.nanoTime() < giveUp); tried++) {
            long place = tried;
            long before = workload.counts().get(0).unchanged();
            try {
                session.inTransaction(() -> IntStream.range(0, 2).allMatch(time -> {
                    calls.moveTo(seed, place);
                    return calls.accepts(calls.call(new TrialClient(session)));
                }));
                unchanged += workload.counts().get(0).unchanged() > before ? 1 : 0;
            } catch (DatabaseException e) {
                failures.add(e);
            }
        }
        if (2 * failures.size() > tried) {
            throw failures.get(0);
        }
        if (!failures.isEmpty()) {
            draft.changes.add(failures.size() + " of " + tried + " trial calls failed with SQLSTATE "
                    + failures.get(0).reason() + ", and some in a run will too.");
        }
        if (2 * unchanged > tried) {
            draft.changes.add(
                    "Not repaired: played again, it changes no row, as a delete by key does. In a run it will do less work than in the log.");
        }
    }
}
