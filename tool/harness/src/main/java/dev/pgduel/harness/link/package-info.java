/** What a fork and the program that gives out turns say to each other. */
@NullMarked
package dev.pgduel.harness.link;

import org.jspecify.annotations.NullMarked;
