/** The Java agent that lets a user's service connect only where it is allowed, and the files that pgduel shares with it. */
@NullMarked
package dev.pgduel.fence;

import org.jspecify.annotations.NullMarked;
