/** The adapter for pgjdbc with Agroal, the pool of Quarkus. */
@NullMarked
package dev.pgduel.agroal;

import org.jspecify.annotations.NullMarked;
