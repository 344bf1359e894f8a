package dev.pgduel.cli;

/** What a command's exit status means. */
public final class ExitStatus {
    public static final int DONE = 0;
    public static final int GATE_FAILED = 1;
    public static final int BAD_INPUT = 2;
    public static final int RUN_FAILED = 3;

    private ExitStatus() {}
}
