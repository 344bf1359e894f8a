package dev.pgduel.engine.scenario;

import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.BuiltInWorkload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The workload as the user asked for it, before the server has been consulted.
 *
 * @param sql the user's own statement, in place of the built-in workload
 */
public record WorkloadChoice(
        BuiltInWorkload builtIn, @Nullable Sql sql, List<String> params, boolean allowWrites) {
    public boolean isEcho() {
        return sql == null && builtIn == BuiltInWorkload.ECHO;
    }

    /** Whether the user's statement may change what it returns from one contender to the next. */
    public boolean mayWrite() {
        return sql != null && allowWrites;
    }
}
