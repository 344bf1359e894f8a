/** Runs contenders as JMH forks. */
@NullMarked
package dev.pgduel.cli.jmh;

import org.jspecify.annotations.NullMarked;
