/** The pool and the client that the r2dbc adapter shares with Spring's. It is no part of the stable library. */
@NullMarked
package dev.pgduel.r2dbc.pool;

import org.jspecify.annotations.NullMarked;
