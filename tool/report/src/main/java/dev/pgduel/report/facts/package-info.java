/** The machine, versions and settings that close the report of any run. */
@NullMarked
package dev.pgduel.report.facts;

import org.jspecify.annotations.NullMarked;
