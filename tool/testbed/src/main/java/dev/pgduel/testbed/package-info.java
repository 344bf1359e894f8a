/** A private PostgreSQL, and probes of the machine and the server. */
@NullMarked
package dev.pgduel.testbed;

import org.jspecify.annotations.NullMarked;
