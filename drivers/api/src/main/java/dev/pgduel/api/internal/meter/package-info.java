/** Reads what a measured JVM has used. */
@NullMarked
package dev.pgduel.api.internal.meter;

import org.jspecify.annotations.NullMarked;
