/** Watches contenders apart from any timing: their replies and their traffic. */
@NullMarked
package dev.pgduel.runner.explain;

import org.jspecify.annotations.NullMarked;
