package dev.pgduel.logimport.script;

import dev.pgduel.logimport.traffic.Call;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Keeps the time for which each call held its transaction open between its statements. A step before which the calls paused for
 * a millisecond or more on average gets its own {@code \sleep}. The rest of a call's pauses is slept before its end, so that the
 * errors of the log's clock cancel out.
 */
final class Pauses {
    /** Each time in the log is cut to a millisecond, so a shorter rest may be no pause at all. */
    private static final double LEAST_REST_MILLIS = 2;

    /**
     * A clock of whole seconds shows a pause only as the share of the calls in which it ticked. An estimate needs this
     * many ticks.
     */
    private static final int LEAST_TICKS = 10;

    private Pauses() {}

    /** Gives the steps their pauses, and returns the line that stands before the end of the transaction, if there is one. */
    static Optional<String> add(Draft draft, List<Call> sample, boolean hasMillis) {
        double[] rest = sample.stream().mapToDouble(Call::pauseBeforeEnd).toArray();
        for (DraftStep step : draft.steps) {
            double[] own = new double[sample.size()];
            step.runs.forEach((call, run) -> own[call] = run.pause());
            boolean sleeps = mean(own, step.calls) >= 1 && (hasMillis || ticks(own) >= LEAST_TICKS);
            long[] slept = sleeps ? wholeMillis(own, step.calls, hasMillis) : new long[sample.size()];
            step.calls.stream().forEach(call -> rest[call] += sleeps && !hasMillis ? 0 : own[call] - slept[call]);
            if (sleeps) {
                step.preparations.add(sleep(draft, slept, step.calls));
            }
        }
        boolean sleeps = hasMillis
                ? Arrays.stream(rest).anyMatch(millis -> millis >= LEAST_REST_MILLIS)
                : ticks(rest) >= LEAST_TICKS && mean(rest, draft.allCalls()) >= 1;
        return sleeps
                ? Optional.of(sleep(draft, wholeMillis(rest, draft.allCalls(), hasMillis), draft.allCalls()))
                : Optional.empty();
    }

    private static double mean(double[] millis, BitSet calls) {
        return calls.stream().mapToDouble(call -> millis[call]).average().orElse(0);
    }

    private static long ticks(double[] millis) {
        return Arrays.stream(millis).filter(each -> each > 500).count();
    }

    private static long[] wholeMillis(double[] millis, BitSet calls, boolean hasMillis) {
        double mean = mean(millis, calls);
        return Arrays.stream(millis)
                .mapToLong(each -> Math.max(0, Math.round(hasMillis ? each : mean)))
                .toArray();
    }

    private static String sleep(Draft draft, long[] millis, BitSet calls) {
        Variable pause = new Variable(draft.size(), calls, call -> Long.toString(millis[call]));
        return "\\sleep "
                + (pause.present().distinct().count() == 1
                        ? pause.present().findFirst().orElseThrow()
                        : draft.addColumn(pause, "pause_ms").sent())
                + " ms";
    }
}
