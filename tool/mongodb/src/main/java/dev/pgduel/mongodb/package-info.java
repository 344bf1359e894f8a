/** Writes a sustained run's rows to MongoDB. It is a yardstick, and not a driver of the library. */
@NullMarked
package dev.pgduel.mongodb;

import org.jspecify.annotations.NullMarked;
