/** Runs contenders as echo servers under JMeter. */
@NullMarked
package dev.pgduel.runner.http;

import org.jspecify.annotations.NullMarked;
