/** The adapter for Spring's {@code DatabaseClient}. */
@NullMarked
package dev.pgduel.springr2dbc;

import org.jspecify.annotations.NullMarked;
