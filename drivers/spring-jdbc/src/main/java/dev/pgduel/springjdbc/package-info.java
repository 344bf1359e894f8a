/** The adapter for Spring's {@code JdbcClient}. */
@NullMarked
package dev.pgduel.springjdbc;

import org.jspecify.annotations.NullMarked;
