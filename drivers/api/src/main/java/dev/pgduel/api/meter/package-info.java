/** Reads what a measured JVM has used. */
@NullMarked
package dev.pgduel.api.meter;

import org.jspecify.annotations.NullMarked;
