/** What a run is asked to do, with every default filled in. */
@NullMarked
package dev.pgduel.runner.scenario;

import org.jspecify.annotations.NullMarked;
