/** Keeps one JMeter alive, and runs the plan in it again and again. */
@NullMarked
package dev.pgduel.jmeter;

import org.jspecify.annotations.NullMarked;
