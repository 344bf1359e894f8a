package dev.pgduel.logimport.log;

import org.jspecify.annotations.Nullable;

/**
 * One entry of a PostgreSQL server log. What the log does not give is empty.
 *
 * @param statement for an error, the statement that met it
 * @param doubt why its text may not be whole, if there is a reason to think so
 */
public record LogEntry(
        Origin origin,
        String severity,
        String message,
        String detail,
        String statement,
        @Nullable String doubt) {

    /**
     * Who wrote an entry, and when.
     *
     * @param millis its time on the server's clock, or -1
     * @param transaction the virtual transaction id, as in {@code 3/41}
     */
    public record Origin(String session, long millis, String user, String database, String transaction) {}

    /** Whether it shows a statement, or a phase of one. */
    public boolean showsStatement() {
        return showsStatement(message);
    }

    static boolean showsStatement(CharSequence message) {
        String start = message.subSequence(0, Math.min(message.length(), 11)).toString();
        return start.startsWith("duration: ")
                || start.startsWith("statement: ")
                || start.startsWith("execute ")
                || start.startsWith("fastpath ");
    }
}
