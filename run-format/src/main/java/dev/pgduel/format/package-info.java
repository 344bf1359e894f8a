/** The format of a stored run. */
@NullMarked
package dev.pgduel.format;

import org.jspecify.annotations.NullMarked;
