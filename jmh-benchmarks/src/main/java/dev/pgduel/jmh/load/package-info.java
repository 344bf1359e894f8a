/** The load loops, which keep calls in flight, check every reply and time it. */
@NullMarked
package dev.pgduel.jmh.load;

import org.jspecify.annotations.NullMarked;
