/** Reads a {@code .http} file, and fills its requests with values. */
@NullMarked
package dev.pgduel.workload.requests;

import org.jspecify.annotations.NullMarked;
