package dev.pgduel.results.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run observed beside its timings, to explain them.
 *
 * @param flames the files of the flame graphs
 * @param requests the census of each service
 */
public record Evidence(
        List<Explanation> explanations,
        List<Reference> references,
        List<Delay> delays,
        List<String> flames,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ServerLoad> serverLoads,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<RequestCounts> requests) {
    public Evidence {
        requests = List.copyOf(requireNonNullElse(requests, List.of()));
        serverLoads = List.copyOf(requireNonNullElse(serverLoads, List.of()));
    }

    public Evidence(
            List<Explanation> explanations, List<Reference> references, List<Delay> delays, List<String> flames) {
        this(explanations, references, delays, flames, List.of(), List.of());
    }

    /** How busy the database's machine was, by its exporter, while one contender worked for a few seconds. */
    public record ServerLoad(
            String contender, Point point, int cores, double busyCores, double iowaitShare, double stealShare) {}

    public static final Evidence NOTHING = new Evidence(List.of(), List.of(), List.of(), List.of());

    /**
     * One contender on the wire. The first figures are for one call alone, and the last two for the most threads.
     *
     * @param messages one call's messages in order: those after {@code >} go to the server, after {@code <} come back
     * @param parses how often the server parsed a statement again
     * @param operations for a mix, each of its scripts. The other figures are then for the average call.
     */
    public record Explanation(
            String contender,
            @Nullable Double roundTrips,
            String messages,
            double bytesSent,
            double bytesReceived,
            @Nullable Double parses,
            String parameterFormat,
            String resultFormat,
            @Nullable Integer pipelineDepth,
            @Nullable Integer backends,
            @Nullable List<ScriptTraffic> operations) {
        /** True if most calls have a statement parsed, so that none is reused. */
        public boolean parsesAgain() {
            return parses != null && parses >= 0.5;
        }

        /** Traffic that the contender encrypted itself, of which only the size is known. */
        public static Explanation unread(String contender, double bytesSent, double bytesReceived) {
            return new Explanation(
                    contender, null, "unknown", bytesSent, bytesReceived, null, "unknown", "unknown", null, null, null);
        }
    }

    /** One call of one script on the wire. */
    public record ScriptTraffic(
            String name, double roundTrips, String messages, double bytesSent, double bytesReceived, double parses) {}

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
     * @param round null in a run of the first format, which kept only the last
     * @param measuredMicros what it added to a lone query, at the median
     * @param heldMicros how long it held a reply during the turns, at the median, which leaves its own hop out
     */
    public record Delay(@Nullable Integer round, long askedMicros, long measuredMicros, long heldMicros) {}
}
