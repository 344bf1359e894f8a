/** Runs contenders as echo servers under JMeter. */
@NullMarked
package dev.pgduel.engine.http;

import org.jspecify.annotations.NullMarked;
