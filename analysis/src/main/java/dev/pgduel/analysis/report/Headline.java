package dev.pgduel.analysis.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a run, short enough for one screen.
 *
 * @param ranking a row for each contender, the best first
 * @param scripts for a mix, each script's p99; otherwise empty
 * @param resumeRounds the rounds in all that would likely settle what is inconclusive, if more would help
 */
public record Headline(
        String title,
        Table ranking,
        Table scripts,
        List<String> notes,
        @Nullable Integer resumeRounds) {}
