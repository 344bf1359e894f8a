/** The figures, comparisons and warnings that every report is made from. */
@NullMarked
package dev.pgduel.analysis.summary;

import org.jspecify.annotations.NullMarked;
