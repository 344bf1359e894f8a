package dev.pgduel.results.summary;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one contender that failed, over a whole run.
 *
 * @param share of all the calls of its turns, with their ramp-up and drain, since errors are counted there too
 * @param causes how many failed for each SQLSTATE or other cause
 * @param servedBy the contender that serves calls which this one fails, if there is one
 */
public record FailedCalls(
        String contender,
        double share,
        Map<String, Long> causes,
        @Nullable String servedBy) {
    /** Where both fail calls, one's share must be this many times the other's, and more by three standard errors. */
    private static final double MORE_OFTEN = 1.25;

    /** The calls of one or more contenders. */
    private record Counts(long made, Map<String, Long> causes) {
        static Counts of(StoredRun run, Set<String> labels) {
            List<Turn> turns = run.turns().stream()
                    .filter(turn -> labels.contains(turn.contender()))
                    .toList();
            Map<String, Long> causes = ErrorCause.count(turns, cause -> !cause.isDropped());
            return new Counts(
                    turns.stream()
                                    .mapToLong(turn -> turn.calls() + turn.discardedCalls())
                                    .sum()
                            + sum(causes),
                    causes);
        }

        boolean failsMoreThan(Counts other) {
            return other.made > 0
                    && causes.entrySet().stream().anyMatch(cause -> {
                        double own = cause.getValue() / (double) made;
                        double theirs = other.causes.getOrDefault(cause.getKey(), 0L) / (double) other.made;
                        return other.causes.isEmpty()
                                || own - MORE_OFTEN * theirs > 3 * Math.sqrt(own / made + theirs / other.made);
                    });
        }
    }

    private static long sum(Map<String, Long> causes) {
        return causes.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Counts the failed calls. A rival is compared with the baseline and its control, and those two with every rival. */
    static List<FailedCalls> of(StoredRun run, List<String> rivals) {
        String baseline = run.manifest().baseline();
        Set<String> copies = Set.copyOf(List.of(baseline, Manifest.CONTROL));
        return run.turns().stream()
                .map(Turn::contender)
                .distinct()
                .sorted()
                .flatMap(label -> {
                    Counts own = Counts.of(run, Set.of(label));
                    String servedBy = own.causes.isEmpty()
                            ? null
                            : rivals.stream()
                                    .filter(other -> copies.contains(label) != copies.contains(other))
                                    .filter(other -> own.failsMoreThan(
                                            Counts.of(run, other.equals(baseline) ? copies : Set.of(other))))
                                    .findFirst()
                                    .orElse(null);
                    return Stream.of(new FailedCalls(label, sum(own.causes) / (double) own.made, own.causes, servedBy));
                })
                .filter(each -> !each.causes.isEmpty())
                .toList();
    }

    /** The share in words. However small it is, it never reads as nothing. */
    public String percent() {
        return share < 0.001 ? "under 0.1%" : Numbers.percent(share);
    }
}
