/** Compares two separate sets of results, as a gate for CI. */
@NullMarked
package dev.pgduel.report.diff;

import org.jspecify.annotations.NullMarked;
