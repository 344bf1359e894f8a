/** Starts, talks to and ends the other processes of a run. */
@NullMarked
package dev.pgduel.runner.process;

import org.jspecify.annotations.NullMarked;
