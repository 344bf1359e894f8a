/** Reads what a measured JVM has used. */
@NullMarked
package dev.pgduel.harness.meter;

import org.jspecify.annotations.NullMarked;
