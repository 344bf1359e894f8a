package dev.pgduel.results.store;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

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
        return new UnusableFileException(
                "Cannot " + action + " " + path + ": " + why
                        + (isFullDisk(cause)
                                ? ". Free some space, or name a folder on another disk."
                                : ". Check the path."),
                cause);
    }

    /** Whether a failure comes down to a full disk, which is no mistake in what the user gave. Java has no class for that. */
    public static boolean isFullDisk(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof IOException
                        && String.valueOf(cause.getMessage()).matches("(?is).*(no space left|disk quota exceeded).*"));
    }
}
