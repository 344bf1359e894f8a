/** A report before it has a format: its sections, tables, charts and conclusion. */
@NullMarked
package dev.pgduel.report.document;

import org.jspecify.annotations.NullMarked;
