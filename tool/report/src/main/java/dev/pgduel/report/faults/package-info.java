/** The report of a run of faults. */
@NullMarked
package dev.pgduel.report.faults;

import org.jspecify.annotations.NullMarked;
