/** The workloads beside the echo, and the values that they send. */
@NullMarked
package dev.pgduel.api.internal.workload;

import org.jspecify.annotations.NullMarked;
