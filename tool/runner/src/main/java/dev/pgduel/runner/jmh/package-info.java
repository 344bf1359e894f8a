/** Runs contenders as JMH forks. */
@NullMarked
package dev.pgduel.runner.jmh;

import org.jspecify.annotations.NullMarked;
