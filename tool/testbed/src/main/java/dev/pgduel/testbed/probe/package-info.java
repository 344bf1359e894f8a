/** Reads what the machine and the server are doing, second by second. */
@NullMarked
package dev.pgduel.testbed.probe;

import org.jspecify.annotations.NullMarked;
