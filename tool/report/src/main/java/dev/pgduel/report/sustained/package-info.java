/** The report of a sustained run. */
@NullMarked
package dev.pgduel.report.sustained;

import org.jspecify.annotations.NullMarked;
