/** What adapters share, so that each holds only what is particular to its library. */
@NullMarked
package dev.pgduel.api.adapter;

import org.jspecify.annotations.NullMarked;
