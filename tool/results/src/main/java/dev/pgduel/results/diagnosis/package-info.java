/** Finds where a sustained load slows down, and names the layer that caused it. */
@NullMarked
package dev.pgduel.results.diagnosis;

import org.jspecify.annotations.NullMarked;
