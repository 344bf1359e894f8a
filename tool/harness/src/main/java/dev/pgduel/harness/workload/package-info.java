/** The workloads beside the echo, and the values that they send. */
@NullMarked
package dev.pgduel.harness.workload;

import org.jspecify.annotations.NullMarked;
