/** Writes a report as text, Markdown, HTML, SVG and CSV. */
@NullMarked
package dev.pgduel.analysis.render;

import org.jspecify.annotations.NullMarked;
