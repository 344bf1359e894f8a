package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs one of several scripts in each call, by their weights. */
final class ScriptMix implements Workload {
    /** Steps of this size around a circle cover it evenly, so even a short turn has each script's share of the calls. */
    private static final double GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

    private final List<ScriptCall.Prepared> scripts;
    private final long totalWeight;
    private final long seed;
    private final Map<Integer, Long> openings = new ConcurrentHashMap<>();
    private boolean followsChanges;

    ScriptMix(List<Script> scripts, long seed) {
        this.scripts = scripts.stream().map(ScriptCall.Prepared::new).toList();
        this.totalWeight = scripts.stream().mapToLong(Script::weight).sum();
        this.seed = seed;
    }

    @Override
    public void suit(Client client) {
        // Taking a transaction reply by reply shows each statement's count. It costs nothing, unless the client could
        // pipeline it.
        followsChanges = !client.setup().pipelined()
                && Arrays.stream(client.getClass().getMethods())
                        .anyMatch(method -> method.getName().equals("transact") && !method.isDefault());
    }

    @Override
    public List<ScriptCounts> counts() {
        return scripts.stream().map(ScriptCall.Prepared::counts).toList();
    }

    @Override
    public Queries calls(int lane) {
        // A lane that is opened again, as for another kind of load, must not draw the keys that it drew before.
        long stream = lane + ((openings.merge(lane, 1L, Long::sum) - 1) << Integer.SIZE);
        return new Queries() {
            private final SplittableRandom random = Seeds.random(seed, stream);
            private SplittableRandom shared = random;
            private double angle = random.nextDouble();
            private int chosen;
            private @Nullable ScriptCall latest;

            @Override
            public void moveTo(long scheduleSeed, long place) {
                shared = Seeds.random(scheduleSeed, place);
                angle = ((scheduleSeed & 0xFFFF) / 65_536.0 + (double) place * GOLDEN_STEP) % 1;
            }

            private ScriptCall choose() {
                angle += angle < 1 - GOLDEN_STEP ? GOLDEN_STEP : GOLDEN_STEP - 1;
                long left = Math.min(totalWeight - 1, (long) (angle * totalWeight));
                for (chosen = 0; left >= scripts.get(chosen).script.weight(); chosen++) {
                    left -= scripts.get(chosen).script.weight();
                }
                latest = new ScriptCall(scripts.get(chosen), lane, shared, random, followsChanges);
                return latest;
            }

            /** Only for a script that is one query, which a sustained run may gather into batches. */
            @Override
            public Query next() {
                return choose().only();
            }

            @Override
            public Rows call(Client.Blocking client) {
                return choose().run(client);
            }

            @Override
            public void start(Client.Async client, Callback callback) {
                choose().resume(null, client, callback);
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
