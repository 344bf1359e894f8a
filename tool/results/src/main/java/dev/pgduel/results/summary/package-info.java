/** The figures, comparisons and warnings that every report is made from. */
@NullMarked
package dev.pgduel.results.summary;

import org.jspecify.annotations.NullMarked;
