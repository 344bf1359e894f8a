/** Numbers and other text as pgduel shows and stores them. */
@NullMarked
package dev.pgduel.results.text;

import org.jspecify.annotations.NullMarked;
