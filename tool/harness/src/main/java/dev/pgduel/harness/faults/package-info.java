/** The load that runs inside a contender's JVM while its database fails. */
@NullMarked
package dev.pgduel.harness.faults;

import org.jspecify.annotations.NullMarked;
