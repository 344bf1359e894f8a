/** What the adapters that stand on pgjdbc have in common. It is no part of the stable library. */
@NullMarked
package dev.pgduel.jdbc;

import org.jspecify.annotations.NullMarked;
