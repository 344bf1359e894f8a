/** Numbers and other text as pgduel shows and stores them. */
@NullMarked
package dev.pgduel.format.text;

import org.jspecify.annotations.NullMarked;
