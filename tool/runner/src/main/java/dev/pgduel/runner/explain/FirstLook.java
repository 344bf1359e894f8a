package dev.pgduel.runner.explain;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.Parallel;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.WorkloadServer;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Watches every contender on the wire before anything is timed, and checks that all get the same rows. */
public final class FirstLook {
    /** Vert.x caches no statement that is this long, unless it is told to. */
    private static final int VERTX_CACHE_LIMIT = 2_048;

    private FirstLook() {}

    public static void take(Run run, Scenario scenario, WorkloadServer server) throws IOException {
        // The baseline goes first, and the control last.
        List<DriverContender> watched = scenario.drivers().stream()
                .filter(DriverContender::hasDriver)
                .sorted(Comparator.comparing(contender -> !contender.label().equals(scenario.baseline())))
                .toList();
        if (watched.isEmpty()) {
            return;
        }
        ReadingOrder reading = new ReadingOrder(watched.size());
        List<Observation> seen = Parallel.map(
                watched,
                each -> Observer.observe(each, scenario, server, reading, each.equals(watched.get(0))),
                run.abort()::check);
        run.manifest()
                .setExplanations(seen.stream()
                        .map(Observation::explanation)
                        .filter(each -> !each.contender().equals(Manifest.CONTROL))
                        .toList());
        run.say(SameRows.check(seen));

        warnOfLongSql(
                run,
                server,
                IntStream.range(0, seen.size())
                        .filter(i -> watched.get(i).driver().equals("vertx")
                                && !watched.get(i).isControl()
                                && requireNonNullElse(seen.get(i).explanation().parses(), 0.0) > 0)
                        .mapToObj(i -> watched.get(i).label())
                        .toList());
    }

    private static void warnOfLongSql(Run run, WorkloadServer server, List<String> parsingAgain) {
        int longest = server.workload().scripts().stream()
                .flatMap(script -> script.sends().stream())
                .mapToInt(send -> send.sql().length())
                .max()
                .orElse(0);
        if (longest >= VERTX_CACHE_LIMIT && !parsingAgain.isEmpty()) {
            run.warn(
                    Warning.Kind.SQL_NOT_CACHED,
                    "Vert.x does not cache SQL of " + Numbers.plain(VERTX_CACHE_LIMIT) + " characters or more, so "
                            + Numbers.list(parsingAgain)
                            + " had yours parsed for every call. Add the option preparedStatementCacheSqlLimit="
                            + 2 * longest + " to its --contender.");
        }
    }
}
