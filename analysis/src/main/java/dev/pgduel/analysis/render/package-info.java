/** Writes a report as text, Markdown, HTML and SVG. */
@NullMarked
package dev.pgduel.analysis.render;

import org.jspecify.annotations.NullMarked;
