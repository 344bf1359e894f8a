/** Reads the entries of a PostgreSQL log, and accounts for every line of it. */
@NullMarked
package dev.pgduel.logimport.log;

import org.jspecify.annotations.NullMarked;
