/** What a run is asked to do, with every default filled in. */
@NullMarked
package dev.pgduel.engine.scenario;

import org.jspecify.annotations.NullMarked;
