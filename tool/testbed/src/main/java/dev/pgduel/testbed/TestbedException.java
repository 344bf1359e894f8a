package dev.pgduel.testbed;

/** The server or a program could not be started or reached. The message names the cause and the remedy. */
public final class TestbedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TestbedException(String message) {
        super(message);
    }

    public TestbedException(String message, Throwable cause) {
        super(message, cause);
    }
}
