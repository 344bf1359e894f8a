package dev.pgduel.cli;

import dev.pgduel.results.summary.GateResult;

/** The exit statuses of the commands. */
final class ExitStatus {
    static final int DONE = 0;
    static final int GATE_FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int RUN_FAILED = 3;

    private ExitStatus() {}

    static int of(GateResult.Outcome gate) {
        return switch (gate) {
            case PASSED -> DONE;
            case FAILED -> GATE_FAILED;
            case UNDECIDED -> BAD_INPUT;
        };
    }
}
