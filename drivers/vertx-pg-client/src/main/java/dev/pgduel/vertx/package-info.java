/** The adapter for vertx-pg-client. */
@NullMarked
package dev.pgduel.vertx;

import org.jspecify.annotations.NullMarked;
