package dev.pgduel.logimport;

import dev.pgduel.logimport.traffic.LeftOuts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import made of a log, as {@code --format json} prints it. The three figures of its load are null if the log has no times.
 *
 * @param perSecond the mean rate of the transactions
 * @param peakPerSecond those of the busiest second, which is the scenario's rate
 * @param busyConnections how many connections were inside a transaction or a statement, on average
 * @param writes whether a script writes, so that the scenario runs only on a private server
 * @param notes what the user should know before trusting a run of it
 */
public record Imported(
        long transactions,
        long covered,
        @Nullable Double perSecond,
        @Nullable Double peakPerSecond,
        @Nullable Double busyConnections,
        List<Entry> scripts,
        List<LeftOuts.Entry> leftOut,
        boolean writes,
        List<String> notes) {

    /**
     * One script.
     *
     * @param changes how it differs from the log, and what could not be checked
     */
    public record Entry(String name, long weight, long transactions, List<String> changes) {}
}
