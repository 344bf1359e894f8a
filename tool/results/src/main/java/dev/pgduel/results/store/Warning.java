package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Something that a reader must know before acting on the figures. The terminal, the page and the JSON all show it. */
public record Warning(Kind kind, String message) {
    /** What the warning is about. In JSON it is written in lower case with hyphens. */
    public enum Kind {
        SMOKE_TEST,
        INCOMPLETE,
        STILL_WARMING,
        ERRORS,
        CONTROL_DIFFERS,
        NOT_IDLE,
        SKIPPED,
        PASSWORD_IN_URL,
        PRECISION_MISSED,
        TOO_FEW_SAMPLES,
        TRUNCATED,
        UNEQUAL_WORK,
        DELAY_DIFFERS,
        GENERATOR_BEHIND,
        RATE_MISSED,
        HTTP_LIMIT,
        JMETER_LIMIT,
        BELOW_RESOLUTION,
        EPHEMERAL_PORTS,
        SAME_JVM,
        CORRELATED_ROWS,
        NOT_UTF8,
        SEPARATE_RUNS,
        CONDITIONS_DIFFER,
        DISK_NEARLY_FULL,
        NOT_A_DISK,
        ROWS_DIFFER,
        SHARED_CORES,
        STARVED_CALLERS,
        SQL_NOT_CACHED,
        NO_WORK,
        MISSING_TURNS,
        SAMPLED,
        URL_SETTINGS,
        PROXY_TLS,
        NO_ROWS,
        VARIABLE_IN_STRING,
        DIFFERENT_STATUSES,
        POOL_MISUSED,
        CONNECTION_REFUSED;

        /** Whether it is minor, so that a reader who has not seen it would still read the figures rightly. */
        public boolean isAside() {
            return this == SKIPPED || this == PASSWORD_IN_URL;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** The message as a reader gets it. A minor one is a plain sentence. */
    public String labelled() {
        return (kind.isAside() ? "" : "Warning: ") + message;
    }

    /** Prefixes this warning with the result that it is about, for a report that covers several. */
    public Warning about(String which) {
        return new Warning(kind, which + ": " + message);
    }
}
