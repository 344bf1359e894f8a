/** The JVM of one leg of {@code pgduel sustain}. */
@NullMarked
package dev.pgduel.harness.sustain;

import org.jspecify.annotations.NullMarked;
