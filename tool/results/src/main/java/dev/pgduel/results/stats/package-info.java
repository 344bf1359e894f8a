/** Intervals, tests and verdicts, as pure functions of samples. */
@NullMarked
package dev.pgduel.results.stats;

import org.jspecify.annotations.NullMarked;
