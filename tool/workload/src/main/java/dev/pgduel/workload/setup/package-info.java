/** Loads the SQL of {@code --setup}, {@code --data} and {@code --teardown}: scripts, dumps and folders of migrations. */
@NullMarked
package dev.pgduel.workload.setup;

import org.jspecify.annotations.NullMarked;
