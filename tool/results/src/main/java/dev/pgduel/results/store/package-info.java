/** The format of a stored run. */
@NullMarked
package dev.pgduel.results.store;

import org.jspecify.annotations.NullMarked;
