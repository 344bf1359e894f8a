/** The adapter for jasync-sql. */
@NullMarked
package dev.pgduel.jasync;

import org.jspecify.annotations.NullMarked;
