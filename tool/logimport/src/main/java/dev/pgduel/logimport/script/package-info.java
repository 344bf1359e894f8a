/** Writes a script for each kind of transaction, has the server prove it, and repairs its writes. */
@NullMarked
package dev.pgduel.logimport.script;

import org.jspecify.annotations.NullMarked;
