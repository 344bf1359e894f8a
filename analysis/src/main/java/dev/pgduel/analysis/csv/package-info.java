/** Writes results as CSV. */
@NullMarked
package dev.pgduel.analysis.csv;

import org.jspecify.annotations.NullMarked;
