package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.LoadKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/** The options that say under which conditions each contender is measured. */
final class PointOptions {

    private static final Duration LONGEST_DELAY = Duration.ofMillis(500);
    private static final int MOST_CELLS = 2_000;

    @Option(
            names = "--threads",
            paramLabel = "N",
            split = ",",
            converter = Converters.Count.class,
            description = "How many callers call at once, each as fast as it is answered. ")
    private List<Integer> givenThreads = new ArrayList<>();

    @Option(
            names = "--pool",
            paramLabel = "N",
            split = ",",
            converter = Converters.Count.class,
            description =
                    "Connections in the pool. Sizing chooses its own, and adds those between yours that it needs.")
    private List<Integer> givenPools = new ArrayList<>();

    @Option(
            names = "--delay",
            paramLabel = "TIME",
            split = ",",
            description = "Round-trip time to add, as in 0,1ms,5ms.")
    private List<Duration> givenDelays = new ArrayList<>();

    List<Point> resolve(
            LoadKind load,
            List<Integer> rates,
            List<Integer> usualThreads,
            Settings settings,
            List<Cores> placements,
            Duration usualDelay,
            int contenders,
            Resolution resolution) {
        if (load.sizesPools() && (givenThreads.size() > 1 || givenDelays.size() > 1 || placements.size() > 1)) {
            throw new BadInputException(
                    "--rate and --p99 together size the pool under one set of conditions. Give one --threads, --delay and --cores.");
        }
        List<Integer> threads = resolution.store("--threads", sorted(givenThreads, load.usualThreads(usualThreads)));
        List<Integer> pools = resolution.store(
                "--pool",
                sorted(
                        givenPools,
                        settings == Settings.SHIPPED || load.sizesPools() ? List.of() : List.of(Options.EQUAL_POOL)));
        List<Duration> delays = resolution.store("--delay", sorted(givenDelays, List.of(usualDelay)));
        if (delays.get(delays.size() - 1).compareTo(LONGEST_DELAY) > 0) {
            throw new BadInputException("--delay may be " + Durations.format(LONGEST_DELAY)
                    + " at most, for a login takes several round trips.");
        }
        List<Point> points = threads.stream()
                .flatMap(count -> delays.stream()
                        .map(delay -> new Point(count, null, TimeUnit.MICROSECONDS.convert(delay), null)))
                .toList();
        if (!rates.isEmpty()) {
            points = points.stream()
                    .flatMap(point -> rates.stream().distinct().map(point::withRate))
                    .toList();
        }
        if (!pools.isEmpty()) {
            points = points.stream()
                    .flatMap(point -> pools.stream().map(point::withPool))
                    .toList();
        }
        points = points.stream()
                .flatMap(point -> placements.stream().map(point::withCores))
                .toList();
        if ((long) points.size() * contenders > MOST_CELLS) {
            throw new BadInputException("That makes over " + MOST_CELLS
                    + " measurements, which is the limit. Shorten the lists, or split the run.");
        }
        return points.stream().sorted(Point.ORDER).toList();
    }

    private static <T extends Comparable<? super T>> List<T> sorted(List<T> given, List<T> otherwise) {
        return List.copyOf(new TreeSet<>(given.isEmpty() ? otherwise : given));
    }
}
