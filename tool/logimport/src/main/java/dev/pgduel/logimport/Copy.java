package dev.pgduel.logimport;

import dev.pgduel.api.Database;
import dev.pgduel.workload.setup.PlainSql;

/** The database on which an import proves and tries its scripts. */
public sealed interface Copy {
    /** There is none, so nothing is proved. */
    record None() implements Copy {}

    /** A server of the user's, which is only read. */
    record Existing(Database database) implements Copy {}

    /**
     * A private server, which starts from the user's SQL.
     *
     */
    record Private(PlainSql setup) implements Copy {}
}
