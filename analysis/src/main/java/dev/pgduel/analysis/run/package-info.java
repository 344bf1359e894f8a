/** The format of a stored run. */
@NullMarked
package dev.pgduel.analysis.run;

import org.jspecify.annotations.NullMarked;
