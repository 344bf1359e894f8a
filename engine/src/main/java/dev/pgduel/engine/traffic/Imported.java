package dev.pgduel.engine.traffic;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import made of a log, as {@code --format json} prints it.
 *
 * @param perSecond the rate of all the transactions, or null if the log has no times
 * @param writes whether a run of the scenario needs {@code --allow-writes}
 * @param notes what the user should know before trusting a run of it
 */
public record Imported(
        long transactions,
        long covered,
        @Nullable Double perSecond,
        List<Entry> scripts,
        List<LeftOut> leftOut,
        boolean writes,
        List<String> notes) {

    /**
     * One script.
     *
     * @param changes how it differs from the log, and what could not be checked
     */
    public record Entry(String name, long weight, long transactions, List<String> changes) {}

    /**
     * Transactions that no script stands for.
     *
     * @param statements for a driver's own statement, which counts as no transaction, how often it ran
     */
    public record LeftOut(
            String statement,
            long transactions,
            String reason,
            @Nullable Long statements) {}
}
