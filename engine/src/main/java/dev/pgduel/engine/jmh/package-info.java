/** Runs contenders as JMH forks. */
@NullMarked
package dev.pgduel.engine.jmh;

import org.jspecify.annotations.NullMarked;
