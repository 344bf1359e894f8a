package dev.pgduel.harness.load;

import java.io.Serializable;
import org.HdrHistogram.Histogram;

/** The counts and the latency of one of the user's scripts in a turn's measured window. */
public final class ScriptTally implements Serializable {
    private static final long serialVersionUID = 1;

    final Histogram micros = Tally.histogram();
    long calls;
    long errors;

    ScriptTally() {}

    public long calls() {
        return calls;
    }

    public long errors() {
        return errors;
    }

    public Histogram latencyMicros() {
        return micros;
    }

    void drainInto(ScriptTally total, boolean withLatency) {
        total.calls += calls;
        total.errors += errors;
        calls = 0;
        errors = 0;
        if (withLatency) {
            total.micros.add(micros);
        }
        micros.reset();
    }
}
