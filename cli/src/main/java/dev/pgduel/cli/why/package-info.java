/** Looks at contenders apart from any timing: their replies, their traffic and their profiles. */
@NullMarked
package dev.pgduel.cli.why;

import org.jspecify.annotations.NullMarked;
