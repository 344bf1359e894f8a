/** Turns stored runs and other tools' result files into summaries and reports. */
@NullMarked
package dev.pgduel.report;

import org.jspecify.annotations.NullMarked;
