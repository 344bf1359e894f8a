package dev.pgduel.results.summary;

import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.FaultTrial;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How each contender came through each fault. */
public record FaultResult(String source, List<FaultOutcome> faults, List<Warning> warnings) implements Result {
    public static FaultResult of(Manifest manifest, List<FaultTrial> trials, @Nullable List<CureTest> tests) {
        Manifest.Progress progress = manifest.progress();
        List<Warning> warnings = new ArrayList<>(progress.warnings());
        RunWarnings.incomplete(progress, Numbers.count(trials.size(), "trial")).ifPresent(warnings::add);
        List<FaultOutcome> outcomes = FaultOutcome.of(trials, tests);
        boolean leftSomeOut = warnings.stream().anyMatch(warning -> warning.kind() == Warning.Kind.RATE_MISSED);
        if (!leftSomeOut
                && (outcomes.stream().anyMatch(outcome -> outcome.rounds() < progress.rounds())
                        || outcomes.size()
                                != outcomes.stream()
                                                .map(FaultOutcome::fault)
                                                .distinct()
                                                .count()
                                        * progress.contenders().size())) {
            warnings.add(new Warning(
                    Warning.Kind.MISSING_TURNS,
                    FaultTrial.FILE + " does not hold every trial that the run had. Restore it from a copy."));
        }
        return new FaultResult(manifest.command().toString(), outcomes, warnings);
    }
}
