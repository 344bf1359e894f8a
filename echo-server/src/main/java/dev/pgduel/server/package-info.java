/** The echo server: one contender behind {@code GET /{val}}, on WebFlux or on MVC. */
@NullMarked
package dev.pgduel.server;

import org.jspecify.annotations.NullMarked;
