package dev.pgduel.runner.sustain;

import dev.pgduel.runner.run.Run;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The state that the legs of one run share. */
public record RunOfLegs(Run run, LegRecorder recorder, Metrics metrics, DataBound bound) {

    /** The legs of a run, in order. */
    public interface Legs {
        void play(RunOfLegs legs) throws IOException;
    }

    public static Run.Job of(Legs legs, @Nullable Integer metricsPort, DataBound bound) {
        return run -> {
            try (Metrics metrics = new Metrics(metricsPort)) {
                if (metricsPort != null) {
                    run.say("Metrics: http://127.0.0.1:" + metricsPort + "/metrics");
                }
                legs.play(new RunOfLegs(run, new LegRecorder(run.folder(), run.manifest()), metrics, bound));
            }
        };
    }
}
