/** What every kind of run shares: its folder, its manifest, and how it ends. */
@NullMarked
package dev.pgduel.runner.run;

import org.jspecify.annotations.NullMarked;
