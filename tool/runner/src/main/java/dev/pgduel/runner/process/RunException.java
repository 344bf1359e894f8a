package dev.pgduel.runner.process;

import org.jspecify.annotations.Nullable;

/** The run cannot go on. The message names the cause. */
public final class RunException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RunException(String message) {
        super(message);
    }

    public RunException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
