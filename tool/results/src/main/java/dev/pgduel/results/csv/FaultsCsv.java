package dev.pgduel.results.csv;

import dev.pgduel.results.store.FaultTrial;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes the {@code results.csv} of a run of faults: one row for each contender, fault and round. */
public final class FaultsCsv {
    private FaultsCsv() {}

    public static String of(List<FaultTrial> trials) {
        return ResultsCsv.text(Stream.concat(
                        Stream.of(List.of(
                                "contender",
                                "fault",
                                "round",
                                "recoveryMillis",
                                "failedCalls",
                                "hungCalls",
                                "longestCallMillis",
                                "connectionsAfter",
                                "wrongReplies",
                                "lostWrites",
                                "doubleWrites")),
                        trials.stream()
                                .map(trial -> Stream.of(
                                                ResultsCsv.inert(trial.contender()),
                                                trial.fault(),
                                                trial.round(),
                                                Objects.toString(trial.recoveryMillis(), ""),
                                                trial.failedCalls(),
                                                trial.hungCalls(),
                                                trial.longestCallMillis(),
                                                trial.connectionsAfter(),
                                                trial.wrongReplies(),
                                                trial.lostWrites(),
                                                trial.doubleWrites())
                                        .map(Object::toString)
                                        .toList()))
                .toList());
    }
}
