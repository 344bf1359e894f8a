package dev.pgduel.harness.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.harness.workload.Workload;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The counts and the latency of a turn's measured window. */
public final class Tally implements Serializable {
    private static final long serialVersionUID = 1;

    /** The calls that are not slow on purpose, which is all of them in most workloads. */
    final Histogram fastMicros = histogram();

    final Histogram slowMicros = histogram();
    /** At a fixed rate, how late the generator let the calls go. */
    final Histogram lateMicros = histogram();

    private final TreeMap<String, Long> errors = new TreeMap<>();
    private final TreeMap<String, String> errorMessages = new TreeMap<>();
    private final ArrayList<ScriptTally> scripts = new ArrayList<>();
    long calls;
    long drainNanos;
    private int callers;
    private long leastCallerCalls = Long.MAX_VALUE;

    Tally() {}

    /** Two digits keep each caller's histogram small enough to stay in the cache, and err by under 1%. */
    static Histogram histogram() {
        return new Histogram(2);
    }

    /** The right replies that arrived inside the window. */
    public long calls() {
        return calls;
    }

    public Histogram latencyMicros() {
        Histogram all = fastMicros.copy();
        all.setAutoResize(true);
        all.add(slowMicros);
        return all;
    }

    public Histogram fastLatencyMicros() {
        return fastMicros;
    }

    public Histogram latenessMicros() {
        return lateMicros;
    }

    /** How long the last call went on after the callers had stopped sending. */
    public long drainNanos() {
        return drainNanos;
    }

    /** How many calls failed, by their reason with one message of it. */
    public Map<String, Long> errors() {
        return errors.isEmpty()
                ? Map.of()
                : errors.entrySet().stream().collect(toMap(reason -> named(reason.getKey()), Map.Entry::getValue));
    }

    /** Names a failure by its reason and the first line of its message. The message is left out where even that line may quote the user's values. */
    private String named(String reason) {
        String message =
                errorMessages.getOrDefault(reason, "").lines().findFirst().orElse("");
        boolean addsNothing = message.isEmpty() || message.equals("SQLSTATE " + reason);
        return addsNothing || reason.matches("(22|P0)...") ? reason : reason + " (" + message + ")";
    }

    /** Each script's own figures, as far as the last script that has been called. */
    public List<ScriptTally> scripts() {
        return scripts;
    }

    /** Takes a right reply, which may lie in the window for the rate, for the latency, or for both. */
    void record(Workload.Calls call, boolean counted, boolean timed, long nanos) {
        ScriptTally script = script(call.script());
        if (counted) {
            calls++;
            if (script != null) {
                script.calls++;
            }
        }
        if (timed) {
            long micros = (nanos + 500) / 1_000;
            (call.isSlow() ? slowMicros : fastMicros).recordValue(micros);
            if (script != null) {
                script.micros.recordValue(micros);
            }
        }
    }

    /** Takes a failure, in the ramp-up and the drain too: a call that waits out its deadline outlasts any window. */
    void record(Workload.Calls call, DatabaseException failure) {
        // A run stores these messages, so they may not quote the user's data.
        count(failure.reason(), errorMessages.containsKey(failure.reason()) ? "" : failure.withoutValues(), 1);
        ScriptTally script = script(call.script());
        if (script != null) {
            script.errors++;
        }
    }

    private @Nullable ScriptTally script(int index) {
        while (scripts.size() <= index) {
            scripts.add(new ScriptTally());
        }
        return index == Workload.Calls.NO_SCRIPT ? null : scripts.get(index);
    }

    void count(String reason, String message, long failed) {
        errors.merge(reason, failed, Long::sum);
        errorMessages.putIfAbsent(reason, message);
    }

    /** In a closed loop, the calls of the least served caller over the mean. It is null where there were none. */
    public @Nullable Double slowestCallerShare() {
        return calls == 0 ? null : (double) leastCallerCalls * callers / calls;
    }

    /** Moves one caller's figures into the total. */
    void drainInto(Tally total, boolean withLatency) {
        total.calls += calls;
        total.callers++;
        total.leastCallerCalls = Math.min(total.leastCallerCalls, calls);
        calls = 0;
        for (int i = 0; i < scripts.size(); i++) {
            scripts.get(i).drainInto(requireNonNull(total.script(i)), withLatency);
        }
        if (withLatency) {
            total.fastMicros.add(fastMicros);
            total.slowMicros.add(slowMicros);
            total.lateMicros.add(lateMicros);
        }
        // Every turn starts empty, so the JIT has seen a first value recorded before a turn that gives the latency.
        fastMicros.reset();
        slowMicros.reset();
        lateMicros.reset();
        if (!errors.isEmpty()) {
            errors.forEach((reason, failed) -> total.count(reason, errorMessages.getOrDefault(reason, ""), failed));
            errors.clear();
            errorMessages.clear();
        }
    }
}
