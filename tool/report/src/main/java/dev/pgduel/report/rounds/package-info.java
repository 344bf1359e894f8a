/** The report of a run of rounds. Each kind of load has its {@link dev.pgduel.report.rounds.Ranking}. */
@NullMarked
package dev.pgduel.report.rounds;

import org.jspecify.annotations.NullMarked;
