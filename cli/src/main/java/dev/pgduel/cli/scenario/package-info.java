/** What the user asks for, from options and from a scenario file. */
@NullMarked
package dev.pgduel.cli.scenario;

import org.jspecify.annotations.NullMarked;
