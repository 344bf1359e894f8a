/** Follows the sessions of a log, and sorts their transactions into kinds. */
@NullMarked
package dev.pgduel.logimport.traffic;

import org.jspecify.annotations.NullMarked;
