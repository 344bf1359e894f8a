package dev.pgduel.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run observed beside its timings, to explain them.
 *
 * @param flames the files of the flame graphs
 */
public record Evidence(
        List<Explanation> explanations, List<Reference> references, List<Delay> delays, List<String> flames) {
    public static final Evidence NOTHING = new Evidence(List.of(), List.of(), List.of(), List.of());

    /**
     * One contender on the wire. The first figures are for one call alone, and the last two for the most threads.
     *
     * @param messages one call's messages in order: those after {@code >} go to the server, after {@code <} come back
     * @param parses how often the server parsed a statement again
     */
    public record Explanation(
            String contender,
            double roundTrips,
            String messages,
            double bytesSent,
            double bytesReceived,
            double parses,
            String parameterFormat,
            String resultFormat,
            int pipelineDepth,
            int backends) {}

    /**
     * pgbench's rate for the same query in one round, with a connection for each of the pool's.
     *
     * @param pipelinedPerSecond its rate in pipeline mode, with a connection for each of the client's cores
     */
    public record Reference(
            int round,
            Point point,
            double perSecond,
            @Nullable Double pipelinedPerSecond) {}

    /**
     * The delay that the proxy really gave.
     *
     * @param measuredMicros what it added to a lone query, at the median
     * @param heldMicros how long it held a reply during the turns, at the median, which leaves its own hop out
     */
    public record Delay(long askedMicros, long measuredMicros, long heldMicros) {}
}
