/** The workloads beside the echo, and the values that they send. */
@NullMarked
package dev.pgduel.api.workload;

import org.jspecify.annotations.NullMarked;
