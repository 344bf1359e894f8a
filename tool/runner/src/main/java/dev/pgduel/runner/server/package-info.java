/** Gets a PostgreSQL ready for a run: checks it, prepares the workload on it, and watches it. */
@NullMarked
package dev.pgduel.runner.server;

import org.jspecify.annotations.NullMarked;
