/** Holds results to limits, and passes only what it has shown to be within them. */
@NullMarked
package dev.pgduel.results.gate;

import org.jspecify.annotations.NullMarked;
