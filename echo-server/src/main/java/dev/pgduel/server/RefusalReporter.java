package dev.pgduel.server;

import dev.pgduel.harness.link.StatusFile;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalysisReporter;

/** Tells pgduel why the server would not start. */
final class RefusalReporter implements FailureAnalysisReporter {
    @Override
    public void report(FailureAnalysis analysis) {
        StatusFile.tell(
                StatusFile.Field.REFUSAL,
                String.valueOf(analysis.getDescription())
                        .strip()
                        .lines()
                        .findFirst()
                        .orElse(""));
    }
}
