package dev.pgduel.harness.load;

/** The load cannot go on: a reply was wrong, or the driver broke. */
public final class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LoadException(String message) {
        super(message);
    }
}
