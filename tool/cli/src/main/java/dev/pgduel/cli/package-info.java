/** The commands. */
@NullMarked
package dev.pgduel.cli;

import org.jspecify.annotations.NullMarked;
