/** The tests that every driver inherits. */
@NullMarked
package dev.pgduel.tck;

import org.jspecify.annotations.NullMarked;
