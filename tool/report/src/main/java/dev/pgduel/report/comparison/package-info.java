/** Tables, charts and sentences that compare contenders, whatever measured them. */
@NullMarked
package dev.pgduel.report.comparison;

import org.jspecify.annotations.NullMarked;
