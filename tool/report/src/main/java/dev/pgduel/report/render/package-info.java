/** Writes a report as text, Markdown, HTML and SVG. */
@NullMarked
package dev.pgduel.report.render;

import org.jspecify.annotations.NullMarked;
