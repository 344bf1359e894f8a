/** Starts, talks to and ends the other processes of a run. */
@NullMarked
package dev.pgduel.engine.process;

import org.jspecify.annotations.NullMarked;
