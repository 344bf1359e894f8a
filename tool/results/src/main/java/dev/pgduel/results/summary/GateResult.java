package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Point;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A gate's outcome, with every check behind it. */
public record GateResult(Outcome outcome, List<Check> checks) {
    /** From the best to the worst. In JSON it is written in lower case. */
    public enum Outcome {
        PASSED,
        UNDECIDED,
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One figure of one contender, held to its limit. An interval is the one that was tested.
     *
     * @param point with no threads, the check is over all thread counts
     * @param ratio the new figure over the old
     * @param rise for errors, the rise in the share of calls that failed
     * @param why what stood in place of the test, if anything did
     * @param moreSamples for one that is undecided, how many more would likely decide it
     */
    public record Check(
            String contender,
            @JsonUnwrapped Point point,
            String metric,
            double limit,
            Outcome outcome,
            @Nullable Interval ratio,
            @Nullable Interval rise,
            @Nullable String why,
            @Nullable Integer moreSamples) {}
}
