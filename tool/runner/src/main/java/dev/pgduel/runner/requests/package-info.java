/** Reads a {@code .http} file, and fills its requests with values. */
@NullMarked
package dev.pgduel.runner.requests;

import org.jspecify.annotations.NullMarked;
