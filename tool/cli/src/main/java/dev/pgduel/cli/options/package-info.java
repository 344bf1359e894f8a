/** The options of the commands, from the command line or from a scenario file. */
@NullMarked
package dev.pgduel.cli.options;

import org.jspecify.annotations.NullMarked;
