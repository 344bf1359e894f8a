/** What pgduel's own modules share. Nothing below this package is for other programs, and it may change in any release. */
@NullMarked
package dev.pgduel.api.internal;

import org.jspecify.annotations.NullMarked;
