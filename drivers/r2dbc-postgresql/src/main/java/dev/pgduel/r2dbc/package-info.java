/** The adapter for r2dbc-postgresql with r2dbc-pool. */
@NullMarked
package dev.pgduel.r2dbc;

import org.jspecify.annotations.NullMarked;
