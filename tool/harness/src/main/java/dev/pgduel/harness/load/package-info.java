/** The load loops, which keep calls in flight, check every reply and time it. */
@NullMarked
package dev.pgduel.harness.load;

import org.jspecify.annotations.NullMarked;
