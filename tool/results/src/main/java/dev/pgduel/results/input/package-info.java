/** Reads users' files as people save them: text, delimited records, SQL, values and pgbench's logs. */
@NullMarked
package dev.pgduel.results.input;

import org.jspecify.annotations.NullMarked;
