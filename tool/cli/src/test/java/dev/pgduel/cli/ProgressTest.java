package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void theNextRoundIsExpectedToPrepareAsLongAsTheLastDid() {
        AtomicLong nanos = new AtomicLong();
        List<String> lines = new ArrayList<>();
        Progress progress = new Progress(lines::add, nanos::get);
        progress.roundStarted(1, 0);
        progress.preparing("starting");
        assertThat(lines).containsExactly("Round 1 of 1: starting");
        nanos.addAndGet(Duration.ofSeconds(60).toNanos());
        progress.measuring(Duration.ZERO, Duration.ofSeconds(2));
        nanos.addAndGet(Duration.ofSeconds(150).toNanos());
        progress.measuring(Duration.ofSeconds(1), Duration.ofSeconds(2));
        nanos.addAndGet(Duration.ofSeconds(150).toNanos());
        progress.tick();
        progress.roundStarted(2, 0);
        progress.preparing("starting");
        assertThat(lines).last().asString().endsWith("(about 6:04 left)");
    }

    @Test
    void eachRoundEndsWithTheStandings() {
        List<String> lines = new ArrayList<>();
        Progress progress = new Progress(lines::add, () -> 0);
        Comparison ahead = new Comparison(
                "b", "a", Point.NONE, Metric.RATE, new Interval(1.5, 1.4, 1.6), Verdict.FASTER, 4, null, null, null);

        for (int round : List.of(1, 4)) {
            progress.roundStarted(round, 0);
            progress.roundEnded(Summary.of("jmh", "a", List.of(), List.of(ahead), List.of()));
        }

        assertThat(String.join("\n", lines))
                .contains("Standings after 1 round,", "Standings after 4 rounds", "1.400 to 1.600");
    }
}
