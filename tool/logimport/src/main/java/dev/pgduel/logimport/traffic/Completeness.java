package dev.pgduel.logimport.traffic;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Decides from a log's entries whether the server logged every statement, and otherwise names the setting to change. */
final class Completeness {
    private static final String REMEDY = "Set log_min_duration_statement = 0 for a few minutes.";

    /** A healthy log has a few, where a session was lost or a pool was careful. */
    private static final double MOST_GAPS = 0.1;

    private static final int LEAST_GAPS = 5;
    private static final int MOST_NAMES = 100;

    /** In a log of fewer statements, all of them may take over a millisecond by chance. */
    private static final int FEW_STATEMENTS = 10;

    private final Set<String> users = new TreeSet<>();
    private final Set<String> databases = new TreeSet<>();
    private long timed;
    private long untimed;
    private double quickestMillis = Double.POSITIVE_INFINITY;
    private boolean logsAll;
    private long boundaries;
    private long strayBoundaries;
    private long bound;
    private long unbound;

    void sawLogin(String user, String database) {
        if (users.size() + databases.size() < MOST_NAMES) {
            users.add(user);
            databases.add(database);
        }
    }

    void sawMessage(String message) {
        logsAll |= message.equals("parameter \"log_min_duration_statement\" changed to \"0\"");
    }

    /** The least threshold above 0 is a millisecond, so anything quicker shows that there is none. */
    void sawDuration(double millis) {
        quickestMillis = Math.min(quickestMillis, millis);
    }

    void sawTimed(double millis, boolean executes, boolean afterBind) {
        sawDuration(millis);
        timed++;
        bound += executes && afterBind ? 1 : 0;
        unbound += executes && !afterBind ? 1 : 0;
    }

    /**
     * Notes statements that came from {@code log_statement}, which logs a read or a BEGIN only if it logs everything.
     */
    void sawUntimed(List<Logged> statements) {
        untimed++;
        logsAll = logsAll
                || statements.stream()
                        .map(Logged::shape)
                        .allMatch(shape -> shape.role != Role.WORK
                                || (shape.words.matches("(select|call) .*") && !shape.words.contains(" into ")));
    }

    /** Takes a BEGIN or a COMMIT, and whether it fits what the session had logged before. */
    void sawBoundary(boolean fits) {
        boundaries++;
        strayBoundaries += fits ? 0 : 1;
    }

    /** Refuses a log whose mix of statements is not the service's. */
    void check(boolean isFiltered) {
        if (timed + untimed == 0) {
            users.remove("");
            databases.remove("");
            throw new BadInputException(
                    !isFiltered
                            ? "The log has no statements. " + REMEDY
                            : users.isEmpty() && databases.isEmpty()
                                    ? "The log names no databases and users to choose from. Add %u@%d to log_line_prefix. If it has them in another form, give it with --log-line-prefix."
                                    : "The log has no statements of that database and user. It names the databases "
                                            + Numbers.list(databases) + ", and the users " + Numbers.list(users)
                                            + ". If those are right: " + REMEDY);
        }
        if (!logsAll && quickestMillis >= (untimed == 0 && timed < FEW_STATEMENTS ? 10 : 1)) {
            throw new BadInputException(
                    untimed > 0
                            ? "The log has only writes, as with log_statement = mod or ddl. It lacks the reads, and does not show which writes were rolled back. "
                                    + REMEDY
                            : "The log has only slow statements: its quickest took "
                                    + Numbers.time(1e3 * quickestMillis) + ". " + REMEDY
                                    + " If it was 0 already, set log_statement = all too.");
        }
        if (hasGaps(strayBoundaries, boundaries) || (bound > 0 && hasGaps(unbound, bound + unbound))) {
            throw new BadInputException(
                    "The log has only a sample of the statements, so its transactions are not whole. " + REMEDY
                            + " log_min_duration_sample and log_statement_sample_rate drop single statements. To log less, use log_transaction_sample_rate.");
        }
    }

    private static boolean hasGaps(long gaps, long all) {
        return gaps >= LEAST_GAPS && gaps > MOST_GAPS * all;
    }
}
