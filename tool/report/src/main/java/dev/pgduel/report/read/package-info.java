/** Reads other tools' result files: JMH's, JMeter's and pgbench's, and plain tables. */
@NullMarked
package dev.pgduel.report.read;

import org.jspecify.annotations.NullMarked;
