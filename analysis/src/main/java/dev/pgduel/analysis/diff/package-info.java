/** Compares two separate sets of results, as a gate for CI. */
@NullMarked
package dev.pgduel.analysis.diff;

import org.jspecify.annotations.NullMarked;
