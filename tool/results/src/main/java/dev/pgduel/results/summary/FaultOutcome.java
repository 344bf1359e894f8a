package dev.pgduel.results.summary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.FaultTrial;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One contender through one fault, over all rounds. A single figure is the median, except that wrong replies and rows are added up.
 *
 * @param recovered whether it did so in every round
 * @param recoveryMillis over the rounds in which it recovered
 * @param failures the failed calls of all rounds, by cause
 * @param test for a contender with options against faults, how those did under load and on a healthy server
 */
public record FaultOutcome(
        String contender,
        @Nullable String variantOf,
        Fault fault,
        int rounds,
        long failedCalls,
        long hungCalls,
        long longestCallMillis,
        boolean recovered,
        int recoveredRounds,
        @Nullable Long recoveryMillis,
        long connectionsAfter,
        long wrongReplies,
        long lostWrites,
        long doubleWrites,
        Map<Figure, Range> ranges,
        Map<String, Long> failures,
        List<Cure> cures,
        @Nullable CureTest test) {

    /** The figures that have a median, under their names in JSON. */
    public enum Figure {
        @JsonProperty("connectionsAfter")
        CONNECTIONS_AFTER,
        @JsonProperty("failedCalls")
        FAILED_CALLS,
        @JsonProperty("hungCalls")
        HUNG_CALLS,
        @JsonProperty("longestCallMillis")
        LONGEST_CALL,
        @JsonProperty("recoveryMillis")
        RECOVERY
    }

    /** A figure's least and most over the rounds. */
    public record Range(long least, long most) {}

    /**
     * What a run showed to cure a symptom.
     *
     * @param options none if no cure was found
     */
    public record Cure(FaultTrial.Symptom symptom, List<String> options) {}

    /** The tests are null where the run has none, and a cure then rests on the trials alone. */
    public static List<FaultOutcome> of(List<FaultTrial> all, @Nullable List<CureTest> tests) {
        return all.stream()
                .collect(groupingBy(trial -> List.of(trial.contender(), trial.fault()), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(own -> of(own, all, tests))
                .toList();
    }

    private static FaultOutcome of(List<FaultTrial> own, List<FaultTrial> all, @Nullable List<CureTest> tests) {
        FaultTrial first = own.get(0);
        Map<Figure, Range> ranges = new EnumMap<>(Figure.class);
        BiFunction<Figure, Function<FaultTrial, @Nullable Long>, Long> median = (name, figure) -> {
            List<Long> sorted = own.stream()
                    .flatMap(trial -> Stream.ofNullable(figure.apply(trial)))
                    .sorted()
                    .toList();
            if (sorted.isEmpty()) {
                return 0L;
            }
            ranges.put(name, new Range(sorted.get(0), sorted.get(sorted.size() - 1)));
            return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2) + 1) / 2;
        };
        int recoveries = (int)
                own.stream().filter(trial -> trial.recoveryMillis() != null).count();
        Map<String, Long> failures = new TreeMap<>();
        // The messages of one cause differ between rounds, in their ports and times.
        Map<String, String> named = new HashMap<>();
        own.forEach(trial -> trial.failures()
                .forEach((cause, count) -> failures.merge(
                        named.computeIfAbsent(ErrorCause.of(cause).code(), code -> cause), count, Long::sum)));
        List<FaultTrial> variants = all.stream()
                .filter(trial ->
                        trial.fault() == first.fault() && first.contender().equals(trial.variantOf()))
                .toList();
        return new FaultOutcome(
                first.contender(),
                first.variantOf(),
                first.fault(),
                own.size(),
                median.apply(Figure.FAILED_CALLS, FaultTrial::failedCalls),
                median.apply(Figure.HUNG_CALLS, FaultTrial::hungCalls),
                median.apply(Figure.LONGEST_CALL, FaultTrial::longestCallMillis),
                recoveries == own.size(),
                recoveries,
                recoveries == 0 ? null : median.apply(Figure.RECOVERY, FaultTrial::recoveryMillis),
                median.apply(Figure.CONNECTIONS_AFTER, trial -> (long) trial.connectionsAfter()),
                own.stream().mapToLong(FaultTrial::wrongReplies).sum(),
                own.stream().mapToLong(FaultTrial::lostWrites).sum(),
                own.stream().mapToLong(FaultTrial::doubleWrites).sum(),
                ranges,
                failures,
                Arrays.stream(FaultTrial.Symptom.values())
                        .filter(symptom ->
                                first.variantOf() == null && own.stream().anyMatch(symptom::isIn))
                        .map(symptom -> cure(symptom, own, variants, tests))
                        .toList(),
                tests == null
                        ? null
                        : tests.stream()
                                .filter(test -> test.contender().equals(first.contender()))
                                .findFirst()
                                .map(test -> new CureTest(
                                        test.contender(),
                                        test.busy().stream()
                                                .filter(busy -> busy.fault() == first.fault())
                                                .toList(),
                                        test.healthy(),
                                        test.plainRoundTrips(),
                                        test.advice()))
                                .orElse(null));
    }

    private static Cure cure(
            FaultTrial.Symptom symptom,
            List<FaultTrial> own,
            List<FaultTrial> advised,
            @Nullable List<CureTest> tests) {
        if (advised.isEmpty()
                || advised.stream().anyMatch(symptom::isIn)
                || (tests != null
                        && tests.stream()
                                .noneMatch(test ->
                                        test.contender().equals(advised.get(0).contender())
                                                && test.holdsIn(own.get(0).fault())))) {
            return new Cure(symptom, List.of());
        }
        return new Cure(symptom, advised.get(0).advice());
    }
}
