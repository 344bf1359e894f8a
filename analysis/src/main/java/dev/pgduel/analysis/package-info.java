/** Turns stored runs and other tools' result files into summaries and reports. */
@NullMarked
package dev.pgduel.analysis;

import org.jspecify.annotations.NullMarked;
