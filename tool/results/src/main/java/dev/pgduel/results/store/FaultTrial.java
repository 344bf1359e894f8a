package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code faults.jsonl}: one contender through one fault, once.
 *
 * @param variantOf for a contender that has some advised options, the label of the one that lacks them
 * @param advice those options, as the user would type them
 * @param round counted from 1. Format 2 also has trials of single options in a round 0, which are passed over on reading.
 * @param failures the failed calls by cause, each with one message of it
 * @param hungCalls those that had waited for over a second when the watch ended
 * @param recoveryMillis from the server's return to 90% of the rate; null if it did not recover
 * @param packetsDropped for a blackhole, whether nftables made it, and not the proxy alone
 */
public record FaultTrial(
        String contender,
        @Nullable String variantOf,
        List<String> advice,
        Fault fault,
        int round,
        Timeline timeline,
        Map<String, Long> failures,
        long hungCalls,
        long longestCallMillis,
        @Nullable Long recoveryMillis,
        int connectionsAfter,
        long wrongReplies,
        long lostWrites,
        long doubleWrites,
        @Nullable Boolean packetsDropped) {
    public static final String FILE = "faults.jsonl";

    public FaultTrial {
        Stream.of(contender, advice, fault, timeline, failures)
                .forEach(part -> requireNonNull(part, "a part is missing"));
    }

    /**
     * What happened when, from the start of the steady load.
     *
     * @param successes the right replies in each {@link #STEP_MILLIS}
     */
    public record Timeline(int perSecond, long faultMillis, long backMillis, List<Integer> successes) {
        public static final int STEP_MILLIS = 500;

        public Timeline {
            successes = List.copyOf(successes);
        }
    }

    /** A problem that remains after a fault, beyond the calls that failed. */
    public enum Symptom {
        NO_RECOVERY("did not recover"),
        HANG("left calls hung"),
        WRONG_DATA("gave wrong replies or rows");

        private final String words;

        Symptom(String words) {
            this.words = words;
        }

        public boolean isIn(FaultTrial trial) {
            return switch (this) {
                case NO_RECOVERY -> trial.recoveryMillis == null;
                case HANG -> trial.hungCalls > 0;
                case WRONG_DATA -> trial.wrongReplies + trial.lostWrites + trial.doubleWrites > 0;
            };
        }

        @JsonValue
        @Override
        public String toString() {
            return words;
        }
    }

    public long failedCalls() {
        return failures.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The trials of a run, of which a run that ended early may have none. */
    public static List<FaultTrial> read(Path folder) {
        Set<List<Object>> seen = new HashSet<>();
        return RunFiles.lines(folder.resolve(FILE), FaultTrial.class, "trial", trial -> {
                    if (trial.failures.containsValue(null)
                            || trial.timeline.perSecond < 1
                            || LongStream.of(
                                            trial.failedCalls(),
                                            trial.hungCalls,
                                            trial.longestCallMillis,
                                            requireNonNullElse(trial.recoveryMillis, 0L),
                                            trial.connectionsAfter,
                                            trial.wrongReplies,
                                            trial.lostWrites,
                                            trial.doubleWrites)
                                    .anyMatch(count -> count < 0)) {
                        return Optional.of("a time or a count cannot be");
                    }
                    return seen.add(List.of(trial.contender, trial.fault, trial.round))
                            ? Optional.empty()
                            : Optional.of("it repeats an earlier line");
                })
                .values()
                .stream()
                .filter(trial -> trial.round > 0)
                .toList();
    }
}
