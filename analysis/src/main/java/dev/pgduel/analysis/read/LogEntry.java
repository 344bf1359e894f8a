package dev.pgduel.analysis.read;

/**
 * One entry of a PostgreSQL server log. What the log does not give is empty.
 *
 * @param millis its time on the server's clock, or -1
 * @param prefix for a {@code stderr} log, what stands before the severity
 * @param statement for an error, the statement that met it
 * @param mayBeCut whether the file ends in this entry with no line break, as one that is still being written does
 */
public record LogEntry(
        String session,
        long millis,
        String user,
        String database,
        String prefix,
        String severity,
        String message,
        String detail,
        String statement,
        boolean mayBeCut) {}
