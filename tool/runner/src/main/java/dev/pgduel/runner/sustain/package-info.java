/** Sustained loads: their legs, the probes beside them, and the record of both. */
@NullMarked
package dev.pgduel.runner.sustain;

import org.jspecify.annotations.NullMarked;
