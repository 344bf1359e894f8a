/** Writes results as CSV. */
@NullMarked
package dev.pgduel.results.csv;

import org.jspecify.annotations.NullMarked;
