/** A TCP proxy between a client and its server, which can delay, stall and watch what passes. */
@NullMarked
package dev.pgduel.testbed.proxy;

import org.jspecify.annotations.NullMarked;
