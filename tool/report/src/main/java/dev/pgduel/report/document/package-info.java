/** A summary as a document: its sentences, tables and charts. */
@NullMarked
package dev.pgduel.report.document;

import org.jspecify.annotations.NullMarked;
