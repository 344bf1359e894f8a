/** Finds the drivers that the build laid out, and loads each on a class path of its own. */
@NullMarked
package dev.pgduel.harness.catalog;

import org.jspecify.annotations.NullMarked;
