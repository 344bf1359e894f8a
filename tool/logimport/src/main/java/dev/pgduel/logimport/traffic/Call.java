package dev.pgduel.logimport.traffic;

import java.util.List;

/**
 * One transaction of the log, which one call of a script stands for.
 *
 * @param user the role that its session logged in as, or empty if the log does not say
 * @param begin its BEGIN in a standard form, or empty for what ran in autocommit mode
 * @param end {@code commit}, {@code rollback} or empty
 * @param isBatch whether its statements were sent together, without waiting for their replies
 * @param isPaged whether it fetched a result in pages
 */
public record Call(
        String database,
        String user,
        String begin,
        List<Sent> statements,
        String end,
        double pauseBeforeEnd,
        boolean isBatch,
        boolean isPaged) {
    /**
     * A statement.
     *
     * @param pause how many milliseconds the service let pass before it. The log's clock is coarse, so this is right only on average, and may be negative.
     */
    public record Sent(Logged logged, double pause) {
        public Shape shape() {
            return logged.shape();
        }
    }

    long bytes() {
        long bytes = 100;
        for (Sent statement : statements) {
            bytes += 24 + statement.logged.bytes();
        }
        return bytes;
    }

    /** Returns its first write, or else its first statement that does not change a setting. */
    public Shape main() {
        List<Shape> shapes = statements.stream().map(Sent::shape).toList();
        return shapes.stream()
                .filter(shape -> shape.action().writes())
                .findFirst()
                .or(() ->
                        shapes.stream().filter(shape -> shape.role == Role.WORK).findFirst())
                .orElse(shapes.get(0));
    }

    Call with(List<Sent> others) {
        return new Call(database, user, begin, others, end, pauseBeforeEnd, isBatch, isPaged);
    }

    /** Puts what ran in autocommit mode into a transaction, which its settings need. Any other call stays as it is. */
    Call inTransaction(String itsBegin) {
        return begin.isEmpty()
                ? new Call(database, user, itsBegin, statements, "commit", pauseBeforeEnd, isBatch, isPaged)
                : this;
    }

    /** The first place where a query may stand, since SET TRANSACTION must come before any. */
    static int firstQuery(List<Sent> statements) {
        return (int) statements.stream()
                .takeWhile(each -> each.shape().words.startsWith("set "))
                .count();
    }
}
