package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one request to one service does, when it is sent alone.
 *
 * @param statements those that it ran, without those that only control a transaction
 * @param rows those that it read
 * @param firstMillis the time of its first reply, from a cold JVM
 * @param leaks whether it keeps a connection for good
 * @param repeated its most frequent statement, if any ran more than once
 * @param doubtful the statements that are left out of the counts because a background job also runs them, though no reply came without them
 * @param connectionsAtOnce the smallest pool on which it gets a reply
 * @param heldMillis how long it holds connections, if the pool is HikariCP
 * @param idleMillis the part of that in which it is not waiting for the database
 */
public record RequestCounts(
        String contender,
        String name,
        int status,
        long replyBytes,
        long statements,
        long roundTrips,
        long rows,
        long rowsWritten,
        long firstMillis,
        boolean leaks,
        @Nullable Repeated repeated,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long doubtful,
        int connectionsAtOnce,
        @Nullable Long heldMillis,
        @Nullable Long idleMillis) {
    private static final long LONG_IDLE_MILLIS = 50;

    public RequestCounts {
        Stream.of(contender, name).forEach(part -> requireNonNull(part, "a part of a request is missing"));
    }

    /** A statement without its literals, and how often one request ran it. */
    public record Repeated(long times, String sql) {}

    public RequestCounts holding(int connections) {
        return new RequestCounts(
                contender,
                name,
                status,
                replyBytes,
                statements,
                roundTrips,
                rows,
                rowsWritten,
                firstMillis,
                leaks,
                repeated,
                doubtful,
                connections,
                heldMillis,
                idleMillis);
    }

    /** Whether a request leaves its connection idle for long, and for most of the time that it holds it. */
    public static boolean isLongIdle(long heldMillis, long idleMillis) {
        return idleMillis >= LONG_IDLE_MILLIS && 2 * idleMillis > heldMillis;
    }

    /** Pairs each request of every other contender with the baseline's request of the same name. */
    public static List<Pair> pairs(List<RequestCounts> all, String baseline) {
        return all.stream()
                .filter(own -> !own.contender.equals(baseline))
                .flatMap(own -> all.stream()
                        .filter(usual -> usual.contender.equals(baseline) && usual.name.equals(own.name))
                        .map(usual -> new Pair(own, usual)))
                .toList();
    }

    /** One request, as a contender and as the baseline serve it. */
    public record Pair(RequestCounts own, RequestCounts usual) {}
}
