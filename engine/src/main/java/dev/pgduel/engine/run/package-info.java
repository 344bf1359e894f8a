/** What every kind of run shares: its folder, its manifest, and how it ends. */
@NullMarked
package dev.pgduel.engine.run;

import org.jspecify.annotations.NullMarked;
