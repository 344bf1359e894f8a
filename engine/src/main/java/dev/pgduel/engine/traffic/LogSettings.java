package dev.pgduel.engine.traffic;

import dev.pgduel.api.BadInputException;
import dev.pgduel.format.text.Numbers;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tells from a log's entries that the server did not log every statement, and names the setting to change. */
final class LogSettings {
    private static final String REMEDY =
            "Set log_min_duration_statement = 0, or log_statement = all, for a few minutes.";

    /** A healthy log has a few, where a session was lost or a pool was careful. */
    private static final double MOST_GAPS = 0.1;

    private static final int LEAST_GAPS = 5;

    private final Set<String> users = new TreeSet<>();
    private final Set<String> databases = new TreeSet<>();
    private long statements;
    private long timed;
    private double quickestMillis = Double.POSITIVE_INFINITY;
    private long boundaries;
    private long strayBoundaries;
    private long bound;
    private long unbound;

    void sawLogin(String user, String database) {
        if (users.size() + databases.size() < 100) {
            users.add(user);
            databases.add(database);
        }
    }

    /** Takes the duration, where the entry has one. */
    void sawStatement(@Nullable String millis, boolean executes, boolean afterBind) {
        statements++;
        if (millis != null) {
            timed++;
            bound += executes && afterBind ? 1 : 0;
            unbound += executes && !afterBind ? 1 : 0;
            if (quickestMillis >= 1 && millis.matches("\\d+(\\.\\d+)?")) {
                quickestMillis = Math.min(quickestMillis, Double.parseDouble(millis));
            }
        }
    }

    /** Takes a BEGIN or a COMMIT, and whether it fits what the session had logged before. */
    void sawBoundary(boolean fits) {
        boundaries++;
        strayBoundaries += fits ? 0 : 1;
    }

    /** Refuses a log whose mix of statements is not the service's. */
    void check() {
        if (statements == 0) {
            users.remove("");
            databases.remove("");
            throw new BadInputException(
                    users.isEmpty() && databases.isEmpty()
                            ? "The log has no statements. " + REMEDY
                                    + " For --database and --user, log_line_prefix needs %u@%d."
                            : "The log has no statements of that database and user. It names the databases "
                                    + Numbers.list(databases) + ", and the users " + Numbers.list(users)
                                    + ". If those are right: " + REMEDY);
        }
        if (2 * timed > statements && quickestMillis >= (timed < 10 ? 10 : 1)) {
            throw new BadInputException("The log has only slow statements: its quickest took "
                    + Numbers.time(1e3 * quickestMillis) + ". " + REMEDY);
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
