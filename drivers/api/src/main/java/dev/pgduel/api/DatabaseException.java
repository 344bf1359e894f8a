package dev.pgduel.api;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** A call or a login failed, in the same terms whichever library it went through. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The {@link #reason()} of a call that got no connection or no reply in time. */
    public static final String DEADLINE = "deadline";
    /** The {@link #reason()} of a call that failed with no word from the server. */
    public static final String CONNECTION = "connection";

    private final String reason;

    public DatabaseException(String reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** Wraps a library's failure, with the server's SQLSTATE if there is one. One of this class is passed on as it is. */
    public static DatabaseException of(@Nullable String sqlState, Throwable failure) {
        if (failure instanceof DatabaseException own) {
            return own;
        }
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        return new DatabaseException(sqlState == null ? CONNECTION : sqlState, message, failure);
    }

    /** The SQLSTATE, {@link #DEADLINE} or {@link #CONNECTION}. Errors are counted by it. */
    public String reason() {
        return reason;
    }

    /**
     * Describes the failure without any value of a statement or a row. Only some classes of SQLSTATE have messages
     * that name nothing but tables and columns, and then only in their first line.
     */
    public String withoutValues() {
        return reason.matches(".*[a-z].*|(08|0A|23|25|2D|3F|40|53|55|57)...|42(?!601)...|22001|22012|P000[23]")
                ? String.valueOf(getMessage()).lines().findFirst().orElse("")
                : "SQLSTATE " + reason;
    }

    /** Restates this failure as a failed login, with a remedy. */
    public DatabaseException onOpening(Database database) {
        String login = "Cannot log in to " + database.address() + " as \"" + database.user() + "\": ";
        String detail = requireNonNullElse(getMessage(), reason).replaceFirst("\\.?\\s*$", ". ");
        String message = switch (detail.matches("(?is).*(password|authentication failed).*") ? "28P01" : reason) {
            case "28P01", "28000" ->
                login + detail + "Set PGPASSWORD, or add a line to ~/.pgpass (which is read only with mode 600).";
            case "3D000" -> login + "there is no database \"" + database.name() + "\". Name one that exists.";
            case "53300" -> login + detail + "Use a smaller pool, or raise max_connections.";
            default ->
                detail.contains("unsupported startup parameter")
                        ? login + detail
                                + "Add it to the pooler's ignore_startup_parameters, or set it on the role in place of the URL."
                        : "Cannot connect to " + database.address() + ": " + detail
                                + "Check the host, the port and sslmode, and that the server is running.";
        };
        return new DatabaseException(reason, message, this);
    }
}
