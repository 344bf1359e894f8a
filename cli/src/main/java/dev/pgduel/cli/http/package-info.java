/** Runs contenders as echo servers under JMeter. */
@NullMarked
package dev.pgduel.cli.http;

import org.jspecify.annotations.NullMarked;
