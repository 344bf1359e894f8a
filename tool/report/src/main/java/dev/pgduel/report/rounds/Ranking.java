package dev.pgduel.report.rounds;

import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How the contenders of a run are ranked under one kind of load. */
interface Ranking {
    static Ranking of(StoredRun run, Summary summary) {
        return summary.load().match(new LoadKind.Cases<>() {
            @Override
            public Ranking of(LoadKind.ClosedLoop load) {
                return new RateRanking(run.manifest(), summary, "Fastest");
            }

            @Override
            public Ranking of(LoadKind.FixedRate load) {
                return new LatencyRanking(run, summary);
            }

            @Override
            public Ranking of(LoadKind.Sizing load) {
                return new PoolRanking(summary, load.p99());
            }

            @Override
            public Ranking of(LoadKind.Search load) {
                return new RateRanking(
                        run.manifest(),
                        summary,
                        "Highest rate within a p99 of "
                                + Numbers.time(load.p99().toNanos() / 1e3));
            }
        });
    }

    /** The ranking's title, such as "Fastest". */
    String title();

    /** The heading of each figure of a {@link Standing}. */
    List<Table.Heading> headings();

    /** The sets of conditions, each of which gets a ranking of its own. */
    List<Point> points();

    /** Where a contender stands, if it is ranked. */
    Optional<Standing> of(Manifest.Entry entry, Point point);

    /** Names the winner, and says how sure that is. */
    List<String> findings();

    /** Says in one sentence what to choose, where the findings do not. */
    default Optional<String> choice() {
        return Optional.empty();
    }

    /** How to read these rankings. */
    List<String> notes(List<List<Standing>> columns);

    /** For each comparison of a rival that is open, the further rounds that would likely settle it. */
    Stream<Integer> moreRounds(Set<String> rivals);

    /** Explains from when latency is counted. */
    String latencyNote();
}
