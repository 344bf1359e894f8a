package dev.pgduel.format;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file or folder that the user named cannot be used. The message names the cause and the remedy. */
public final class UnusableFileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnusableFileException(String message) {
        super(message);
    }

    public UnusableFileException(String message, Throwable cause) {
        super(message, cause);
    }

    /** A failure to read or write, in the system's words. */
    public static UnusableFileException of(String action, Path path, IOException cause) {
        String why = cause instanceof NoSuchFileException
                ? "it does not exist"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new UnusableFileException("Cannot " + action + " " + path + ": " + why + ". Check the path.", cause);
    }
}
