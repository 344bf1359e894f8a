package dev.pgduel.harness.workload;

import java.io.Serializable;

/**
 * The calls of one script that have succeeded so far, whether they were measured or not.
 *
 * @param writing those that were committed by a script that writes
 * @param unchanged those in which an insert, an update or a delete changed no rows
 * @param notFound those in which a query found no rows
 */
public record ScriptCounts(long calls, long writing, long unchanged, long notFound) implements Serializable {
    public static final ScriptCounts NONE = new ScriptCounts(0, 0, 0, 0);

    public ScriptCounts plus(ScriptCounts more) {
        return new ScriptCounts(
                calls + more.calls, writing + more.writing, unchanged + more.unchanged, notFound + more.notFound);
    }

    public ScriptCounts since(ScriptCounts earlier) {
        return plus(new ScriptCounts(-earlier.calls, -earlier.writing, -earlier.unchanged, -earlier.notFound));
    }
}
