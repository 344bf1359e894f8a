package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.SteppedTransaction;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs one of several scripts in each call, by their weights. */
final class ScriptMix implements Workload {
    /** The golden ratio as a step. It spreads the choices evenly, so even a short turn has each script's share of the calls. */
    private static final double GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

    private final List<PreparedScript> scripts;
    private final long totalWeight;
    private final long seed;
    private final Map<Integer, Long> openings = new ConcurrentHashMap<>();
    private final @Nullable Object[] initial;
    private PreparedScript.Shape followed = PreparedScript.Shape.STEPPED;
    private boolean canFollow;
    private @Nullable Client suited;
    private @Nullable BiConsumer<String, Rows> listener;

    ScriptMix(List<Script> scripts, long seed) {
        this.scripts = scripts.stream().map(PreparedScript::new).toList();
        this.totalWeight = scripts.stream().mapToLong(Script::weight).sum();
        this.seed = seed;
        initial = Collections.max(
                        scripts,
                        Comparator.comparing(script -> script.variables().size()))
                .variables()
                .toArray();
    }

    @Override
    public void suit(Client client) {
        suited = client;
        canFollow = client.playsSteps();
        // Taking a transaction reply by reply shows each statement's count. It costs nothing, unless the client could
        // pipeline it.
        followed = canFollow && !client.setup().pipelined() ? PreparedScript.Shape.CHANGES_EARLY : followed;

        Set<Integer> converted = scripts.stream()
                .flatMap(each -> each.script.sends().stream())
                .flatMap(send -> send.parameters().stream())
                .filter(slot -> slot.type() == null)
                .map(Script.Slot::index)
                .collect(Collectors.toSet());
        scripts.forEach(each -> each.convertFiles(converted, client::bindable));
        for (int slot : converted) {
            Object constant = initial[slot];
            initial[slot] = constant == null ? null : client.bindable(constant);
        }
    }

    @Override
    public void tellOfReplies(BiConsumer<String, Rows> told) {
        listener = told;
        followed = canFollow ? PreparedScript.Shape.FIXED : followed;
    }

    @Override
    public boolean beginsReadOnly() {
        return scripts.stream().anyMatch(each -> each.script.begins(SteppedTransaction.Mode::readOnly));
    }

    @Override
    public List<ScriptCounts> counts() {
        return scripts.stream().map(PreparedScript::counts).toList();
    }

    @Override
    public Queries calls(int caller) {
        // A caller that is opened again, as for another kind of load, must not draw the keys that it drew before.
        long stream = caller + ((openings.merge(caller, 1L, Long::sum) - 1) << Integer.SIZE);
        // As in pgbench, a caller keeps its variables from call to call, and from script to script.
        @Nullable Object[] variables = initial.clone();
        variables[0] = (long) caller;
        return new Queries() {
            private final SplittableRandom random = Seeds.random(seed, stream);
            private SplittableRandom shared = random;
            private double angle = random.nextDouble();
            private int chosen;
            private @Nullable ScriptCursor latest;

            @Override
            public void moveTo(long scheduleSeed, long place) {
                shared = Seeds.random(scheduleSeed, place);
                angle = ((scheduleSeed & 0xFFFF) / 65_536.0 + (double) place * GOLDEN_STEP) % 1;
            }

            private ScriptCursor choose() {
                angle += angle < 1 - GOLDEN_STEP ? GOLDEN_STEP : GOLDEN_STEP - 1;
                long left = Math.min(totalWeight - 1, (long) (angle * totalWeight));
                for (chosen = 0; left >= scripts.get(chosen).script.weight(); chosen++) {
                    left -= scripts.get(chosen).script.weight();
                }
                latest = new ScriptCursor(scripts.get(chosen), variables, shared, random, listener);
                return latest;
            }

            private ScriptCall callOn(Client client) {
                return new ScriptCall(choose(), suited == null ? client : suited, followed);
            }

            /** Only for a script that is one query, which a sustained run may gather into batches. */
            @Override
            public Query next() {
                return new ScriptCall(choose(), null, followed).only();
            }

            @Override
            public DatabaseException reported(DatabaseException failure) {
                return scripts.get(chosen).script.reported(failure);
            }

            @Override
            public Rows call(Client.Blocking client) {
                return callOn(client).run(client);
            }

            @Override
            public void start(Client.Async client, Callback callback) {
                callOn(client).resume(null, client, callback);
            }

            @Override
            public boolean accepts(Rows rows) {
                return requireNonNull(latest).accepts(rows);
            }

            @Override
            public int script() {
                return scripts.get(chosen).script.name().isEmpty() ? NO_SCRIPT : chosen;
            }
        };
    }
}
