/** Runs the user's own service from its jar, and sends it the requests of a {@code .http} file. */
@NullMarked
package dev.pgduel.runner.service;

import org.jspecify.annotations.NullMarked;
