/** Intervals, tests and verdicts, as pure functions of samples. */
@NullMarked
package dev.pgduel.analysis.stats;

import org.jspecify.annotations.NullMarked;
