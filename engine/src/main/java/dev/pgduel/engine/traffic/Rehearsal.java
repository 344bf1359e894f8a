package dev.pgduel.engine.traffic;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.engine.script.ParsedScript;
import dev.pgduel.engine.script.ScriptBinder;
import dev.pgduel.engine.script.ScriptParser;
import dev.pgduel.engine.script.Sequences;
import dev.pgduel.engine.script.SqlSource;
import dev.pgduel.engine.script.Trial;
import dev.pgduel.engine.script.TrialClient;
import dev.pgduel.engine.script.Variables;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Tries drafts on a copy of the database, always in a transaction that is rolled back, and repairs their writes if it may. */
final class Rehearsal {
    private static final int CALLS = 20;
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int MOST_VALUES = 20_000;

    /**
     * A draft that has been tried.
     *
     * @param numbers how many keys a call counts out
     * @param misses the share of its trial calls that failed, or changed no row
     */
    record Tried(Draft draft, boolean writes, int numbers, double misses) {}

    private final ServerSession session;
    private final boolean mayWrite;
    private final Catalogue catalogue;
    private final Sequences sequences;
    private final long seed = new SecureRandom().nextInt(Integer.MAX_VALUE);

    Rehearsal(ServerSession session, boolean mayWrite, Path scratch) {
        this.session = session;
        this.mayWrite = mayWrite;
        catalogue = new Catalogue(session);
        sequences = new Sequences(() -> scratch);
    }

    /** It throws {@link BadInputException} with the reason if the script cannot run. */
    Tried of(Supplier<Draft> drafts) {
        Tried faithful = null;
        try {
            faithful = attempt(drafts.get(), false);
        } catch (BadInputException e) {
            try {
                return attempt(drafts.get(), true);
            } catch (BadInputException again) {
                throw e;
            }
        }
        if (faithful.misses > 0.5) {
            Tried lenient = attempt(drafts.get(), true);
            return lenient.misses < faithful.misses ? lenient : faithful;
        }
        return faithful;
    }

    /** A lenient repair changes the statements more, so that they hold where the faithful one did not. */
    private Tried attempt(Draft draft, boolean lenient) {
        try {
            int numbers = 0;
            if (mayWrite) {
                numbers = KeyRepairs.apply(draft, catalogue, lenient);
                VersionRepairs.apply(draft, catalogue, lenient);
            }
            if (draft.kept.isEmpty()) {
                throw new BadInputException(
                        "each of its calls names a row that the database lacks: use a copy from after the log");
            }
            Script script = bind(draft, numbers);
            try {
                if (!Trial.of(script, session, mayWrite, seed).writes()) {
                    return new Tried(draft, draft.writes(), numbers, 0);
                }
            } catch (DatabaseException e) {
                if (mayWrite || !e.reason().equals(Trial.READ_ONLY_TRANSACTION)) {
                    throw e;
                }
                return new Tried(draft, true, numbers, 0);
            }
            return new Tried(draft, true, numbers, repeat(draft, script));
        } catch (DatabaseException e) {
            if (!session.answers()) {
                throw e;
            }
            throw new BadInputException(
                    "the server refuses it: "
                            + String.valueOf(e.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("")
                                    .replaceFirst("^ERROR: ", ""),
                    e);
        }
    }

    private Script bind(Draft draft, int numbers) {
        Draft.Values values = draft.values(MOST_VALUES, Integer.MAX_VALUE);
        Map<List<String>, Generator> params = new LinkedHashMap<>();
        draft.generators.forEach((name, generator) -> params.put(List.of(name), Generator.parse(generator)));
        if (!values.rows().isEmpty()) {
            params.put(values.names(), new Generator.FileRows(values.rows()));
        }
        ScriptBinder.Bound bound = ScriptBinder.bind(
                        List.of(parse(draft)),
                        new Variables(Map.of(KeyRepairs.KEYS_PER_CALL, Integer.toString(numbers)), params)
                                .withSeeds(seed),
                        sequences,
                        new ScriptBinder.Server(session, mayWrite, ""))
                .get(0);
        refuse(bound.problems());
        return requireNonNull(bound.script());
    }

    /** Refuses what no server would be asked about. */
    static ParsedScript parse(Draft draft) {
        ParsedScript parsed =
                ScriptParser.parse("draft", 1, new SqlSource("its script", draft.script()), new ArrayList<>());
        refuse(parsed.problems());
        return parsed;
    }

    private static void refuse(List<SqlSource.Mistake> problems) {
        if (!problems.isEmpty()) {
            throw new BadInputException(String.valueOf(problems.get(0).getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst("^its script, line \\d+: ", "")
                    .replace("refuses this: ERROR:", "refuses it:")
                    .replaceFirst("\\.( .*)?$", ""));
        }
    }

    /** Plays each call twice with the same values, as a long run will, and gives the share that missed. */
    private double repeat(Draft draft, Script script) {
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
        return (failures.size() + unchanged) / (double) tried;
    }
}
