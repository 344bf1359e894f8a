/** The JMH suite: one benchmark for plain JMH, and one that takes turns with other forks. */
@NullMarked
package dev.pgduel.jmh;

import org.jspecify.annotations.NullMarked;
