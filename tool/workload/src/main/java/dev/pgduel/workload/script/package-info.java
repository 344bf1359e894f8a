/** Reads pgbench scripts, and binds their variables to the types that the server expects. */
@NullMarked
package dev.pgduel.workload.script;

import org.jspecify.annotations.NullMarked;
