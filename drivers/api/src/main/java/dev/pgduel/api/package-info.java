/** The interface that every driver offers, and the settings that it is opened with. */
@NullMarked
package dev.pgduel.api;

import org.jspecify.annotations.NullMarked;
