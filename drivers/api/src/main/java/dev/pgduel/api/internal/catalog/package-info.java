/** Finds the drivers that the build laid out, and loads each on a class path of its own. */
@NullMarked
package dev.pgduel.api.internal.catalog;

import org.jspecify.annotations.NullMarked;
