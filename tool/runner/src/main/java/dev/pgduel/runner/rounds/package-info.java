/** Rounds and turns: warms each contender's JVM, shuffles their turns and stores the outcome. */
@NullMarked
package dev.pgduel.runner.rounds;

import org.jspecify.annotations.NullMarked;
