package dev.pgduel.api;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to open a client.
 *
 * @param pool the connections, or null for what the settings give
 * @param deadline how long a call may wait for a connection, and how long for its reply
 * @param library options of the library itself, under the library's names; they win over everything else
 * @param namedStatements false behind a pooler that loses them, which turns every statement cache off
 */
public record Options(
        Settings settings,
        @Nullable Integer pool,
        Duration deadline,
        Map<String, String> library,
        boolean namedStatements)
        implements Serializable {
    public static final int EQUAL_POOL = 10;

    /** A deadline that leaves every library its own time-outs, so that a call may never end. */
    public static final Duration NO_DEADLINE = Duration.ofDays(20);

    public Options {
        if (pool != null && pool < 1) {
            throw new BadInputException("A pool needs at least 1 connection, not " + pool + ".");
        }
        if (deadline.compareTo(Duration.ofSeconds(1)) < 0) {
            throw new BadInputException("The deadline must be at least 1 s, the finest that pgjdbc can keep.");
        }
        pool = pool == null && settings != Settings.SHIPPED ? Integer.valueOf(EQUAL_POOL) : pool;
        library = Map.copyOf(library);
    }

    /** Equal settings, a pool of 10 and a deadline of 10 s. */
    public static Options defaults() {
        return of(Settings.EQUAL);
    }

    public static Options of(Settings settings) {
        return new Options(settings, null, Duration.ofSeconds(10), Map.of(), true);
    }

    /** Whether an adapter is to set its library's time-outs from {@link #deadline()}. */
    public boolean hasDeadline() {
        return !deadline.equals(NO_DEADLINE);
    }

    public Options withPool(int connections) {
        return new Options(settings, connections, deadline, library, namedStatements);
    }

    public Options withDeadline(Duration limit) {
        return new Options(settings, pool, limit, library, namedStatements);
    }

    /** Adds one option of the library, such as {@code prepareThreshold}. */
    public Options with(String name, String value) {
        Map<String, String> more = new HashMap<>(library);
        more.put(name, value);
        return new Options(settings, pool, deadline, more, namedStatements);
    }
}
