package dev.pgduel.results.summary;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.results.store.StoredRun;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Whose figures cannot be taken at face value, and why. {@link RunSummary} decides this once. The verdicts, the sizing of
 * pools and the gate then each ask about the doubts that concern them.
 *
 * @param doubts those of each contender, by its label
 */
public record Trust(Map<String, Set<Doubt>> doubts) {
    /** The trust in another tool's file, about whose making nothing is known. */
    public static final Trust NO_DOUBTS = new Trust(Map.of());

    /** A reason for doubt. The gravest come first. */
    public enum Doubt {
        SMOKE_TEST("it is a smoke test. Run it without --quick"),
        MISSING_TURNS("measurements are missing from it. Restore " + StoredRun.TURNS),
        SAME_JVM("a --target is the same JVM in every round. Let pgduel http start the servers"),
        OTHER_WORK("it does other work for a request than the baseline. Make them answer alike"),
        STILL_WARMING("it was still warming when it was measured. Raise --max-warmup"),
        CONTROL_DIFFERS("its control differs from its baseline. Repeat it on a quieter machine"),
        FAILED_CALLS("it fails calls that another contender serves");

        /** The doubt in words, with the remedy. */
        public final String reason;

        Doubt(String reason) {
            this.reason = reason;
        }

        /** Whether further rounds may remove it. A control that differs by chance does not go on differing. */
        public boolean mayPass() {
            return this == CONTROL_DIFFERS;
        }
    }

    /** Returns this trust with one more doubt about some contenders. */
    Trust with(Doubt doubt, Collection<String> labels) {
        Map<String, Set<Doubt>> more = new HashMap<>(doubts);
        labels.forEach(label -> {
            Set<Doubt> own = EnumSet.of(doubt);
            own.addAll(doubts.getOrDefault(label, Set.of()));
            more.put(label, own);
        });
        return new Trust(more);
    }

    /** The contenders that have done other work than the baseline, and so are not ranked. */
    Set<String> unranked() {
        return having(Doubt.OTHER_WORK, Doubt.FAILED_CALLS);
    }

    /** The contenders that answer a request otherwise than the baseline. */
    public Set<String> doingOtherWork() {
        return having(Doubt.OTHER_WORK);
    }

    /** The contenders that no pool is found for. A cold JVM is only slower, so a target that it meets is met. */
    Set<String> unsized() {
        return having(Doubt.OTHER_WORK, Doubt.FAILED_CALLS, Doubt.MISSING_TURNS);
    }

    /** The contenders whose comparisons get no verdict. */
    Set<String> withoutVerdict() {
        return having(Doubt.OTHER_WORK, Doubt.FAILED_CALLS, Doubt.MISSING_TURNS, Doubt.STILL_WARMING);
    }

    /** The gravest doubt that keeps a gate from judging a contender. Failed calls do not, since the gate has a limit on those. */
    public Optional<Doubt> againstGating(String label) {
        return doubts.getOrDefault(label, Set.of()).stream()
                .filter(doubt -> doubt != Doubt.FAILED_CALLS)
                .min(Comparator.naturalOrder());
    }

    private Set<String> having(Doubt... some) {
        return doubts.entrySet().stream()
                .filter(each -> !Collections.disjoint(each.getValue(), List.of(some)))
                .map(Map.Entry::getKey)
                .collect(toSet());
    }
}
