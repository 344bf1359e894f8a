/** What a run sends: the built-in workloads, or the user's own statement, scripts or requests. */
@NullMarked
package dev.pgduel.workload;

import org.jspecify.annotations.NullMarked;
