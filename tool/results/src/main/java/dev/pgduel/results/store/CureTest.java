package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code cures.jsonl}: how a contender with options against faults did in the two tests of a cure.
 *
 * @param busy each fault again, while every connection was busy
 * @param plainRoundTrips those of a call without the advised options
 * @param advice null for options of the user's own
 */
public record CureTest(
        String contender,
        List<Busy> busy,
        Healthy healthy,
        @Nullable Long plainRoundTrips,
        @Nullable Advice advice) {
    public static final String FILE = "cures.jsonl";

    public CureTest {
        Stream.of(contender, healthy).forEach(part -> requireNonNull(part, "a part is missing"));
        busy = List.copyOf(busy);
    }

    /** One fault under a saturating load. */
    public record Busy(
            Fault fault,
            @Nullable Long recoveryMillis,
            long failedCalls,
            long hungCalls,
            List<FaultTrial.Symptom> symptoms) {
        public Busy {
            symptoms = List.copyOf(symptoms);
        }

        public static Busy of(FaultTrial trial) {
            return new Busy(
                    trial.fault(),
                    trial.recoveryMillis(),
                    trial.failedCalls(),
                    trial.hungCalls(),
                    Arrays.stream(FaultTrial.Symptom.values())
                            .filter(symptom -> symptom.isIn(trial))
                            .toList());
        }
    }

    /**
     * Calls to a healthy server, some of them slow and after a quiet spell.
     *
     * @param committedAnyway the failed calls whose rows are in the table
     * @param roundTrips of its quickest call
     */
    public record Healthy(
            long calls, long failedCalls, long committedAnyway, Map<String, Long> failures, long roundTrips) {}

    /**
     * The advised options as the driver describes them.
     *
     * @param settings text to paste, with values for production
     * @param otherwise what an application must do about a fault that they do not cure
     */
    public record Advice(String settings, String price, String otherwise) {
        public Advice {
            Stream.of(settings, price, otherwise).forEach(part -> requireNonNull(part, "a part is missing"));
        }
    }

    /** True if the options did no harm, and came through the fault under load with no symptom. */
    public boolean holdsIn(Fault fault) {
        return healthy.failedCalls == 0
                && busy.stream().anyMatch(each -> each.fault == fault && each.symptoms.isEmpty());
    }

    /** The tests of a run. It is empty for a run from a release that made none. */
    public static Optional<List<CureTest>> read(Path folder) {
        return Optional.of(folder.resolve(FILE))
                .filter(Files::exists)
                .map(file -> RunFiles.lines(file, CureTest.class, "test", test -> Optional.empty())
                        .values());
    }
}
