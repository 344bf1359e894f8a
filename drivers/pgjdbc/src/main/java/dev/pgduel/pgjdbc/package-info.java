/** The adapter for pgjdbc with HikariCP. */
@NullMarked
package dev.pgduel.pgjdbc;

import org.jspecify.annotations.NullMarked;
