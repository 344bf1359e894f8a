/** A summary as a document: its sentences, tables and charts. */
@NullMarked
package dev.pgduel.analysis.report;

import org.jspecify.annotations.NullMarked;
