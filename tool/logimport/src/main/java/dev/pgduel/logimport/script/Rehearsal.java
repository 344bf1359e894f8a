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
import dev.pgduel.logimport.traffic.Place;
import dev.pgduel.logimport.traffic.Shape;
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
import java.util.stream.IntStream;

/**
 * Drafts scripts against a copy of the database. Each is proved, its writes are repaired if that is allowed, and then it is
 * tried. All of that happens in transactions that are rolled back.
 */
public final class Rehearsal implements Drafter {
    private static final int CALLS = 20;
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int MOST_VALUES = 20_000;

    private final ServerSession session;
    private final boolean mayWrite;
    private final boolean hasMillis;
    private final Sequences sequences;
    private final long seed = new SecureRandom().nextInt(Integer.MAX_VALUE);

    public Rehearsal(ServerSession session, boolean mayWrite, boolean hasMillis, Path scratch) {
        this.session = session;
        this.mayWrite = mayWrite;
        this.hasMillis = hasMillis;
        sequences = new Sequences(() -> scratch);
    }

    @Override
    public Result of(List<Call> sample, Names taken) {
        List<Call> shorter = CallableStatements.withoutOutParameters(sample).orElse(null);
        // Random letters may not pass a check on a text key, such as an e-mail address. Letters before the old text
        // may.
        List<Supplier<Result>> ways = new ArrayList<>(List.of(() -> attempt(sample, taken, false)));
        ways.addAll(shorter == null ? List.of() : List.of(() -> attempt(shorter, taken, false)));
        ways.addAll(mayWrite ? List.of(() -> attempt(sample, taken, true)) : List.of());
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
                first = requireNonNullElse(first, Refusals.of(e));
            }
        }
        throw requireNonNull(first);
    }

    private Result attempt(List<Call> sample, Names taken, boolean keepsText) {
        boolean hasEffects = hasEffects(sample);
        Draft draft = proved(sample, taken);
        if (!mayWrite) {
            return new Result(draft, hasEffects || tried(draft, 0), 0);
        }
        int numbers = session.inTransaction(() -> {
            draft.steps.stream().filter(Rehearsal::prepares).forEach(step -> new Proof(session, step).run());
            Catalogue catalogue = new Catalogue(session);
            int counted = KeyRepairs.apply(draft, catalogue, keepsText);
            VersionRepairs.apply(draft, catalogue);
            return counted;
        });
        if (draft.kept.isEmpty()) {
            throw new BadInputException(
                    "each of its calls names a row that the database lacks: use a copy from after the log");
        }
        SequenceGuard guard = new SequenceGuard(session);
        List<String> rewound;
        boolean writes;
        try {
            writes = tried(draft, numbers);
        } finally {
            rewound = guard.restore();
        }
        if (!rewound.isEmpty()) {
            throw new BadInputException("it moves the sequence " + rewound.get(0) + " backwards");
        }
        return new Result(draft, writes || hasEffects, numbers);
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
            if (session.inTransaction(() -> prove(draft, keptWhole))) {
                if (!keptWhole.isEmpty()) {
                    draft.changes.add("A statement keeps its literals, because variables would change its meaning.");
                }
                return draft;
            }
        }
    }

    private boolean prove(Draft draft, Set<String> keptWhole) {
        if (!mayWrite) {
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
        try {
            if (!Trial.of(script, session, mayWrite ? WritePolicy.PRIVATE_COPY : WritePolicy.IMPORTED_READ_ONLY, seed)
                    .writes()) {
                return draft.writes();
            }
        } catch (DatabaseException e) {
            if (mayWrite || !e.reason().equals(Trial.READ_ONLY_TRANSACTION)) {
                throw e;
            }
            return true;
        }
        repeat(draft, script);
        return true;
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
                        new ScriptBinder.Server(
                                session, mayWrite ? WritePolicy.PRIVATE_COPY : WritePolicy.IMPORTED_READ_ONLY, ""))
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
