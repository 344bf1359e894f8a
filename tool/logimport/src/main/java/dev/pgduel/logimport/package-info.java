/** Turns the traffic in a server's log into a scenario. */
@NullMarked
package dev.pgduel.logimport;

import org.jspecify.annotations.NullMarked;
