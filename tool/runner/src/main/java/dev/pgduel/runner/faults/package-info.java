/** Puts every contender through the same fault under a steady load, and stores what each did. */
@NullMarked
package dev.pgduel.runner.faults;

import org.jspecify.annotations.NullMarked;
