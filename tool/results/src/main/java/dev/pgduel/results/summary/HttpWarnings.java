package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds where an HTTP run measured JMeter or the web stack, and not the drivers. */
public final class HttpWarnings {
    /** The cause under which requests that found no free local port are counted. */
    public static final String NO_PORTS = "no ephemeral port";

    /** A contender this near to the rate with no database at all has little room to show its driver. */
    private static final double NEAR_CEILING = 0.75;

    private static final double LARGE_CPU_SHARE = 1 / 3.0;

    private HttpWarnings() {}

    static List<Warning> of(StoredRun run, List<Cell> cells) {
        List<Warning> warnings = new ArrayList<>();
        if (!run.manifest().quick()) {
            ceiling(run, cells).ifPresent(warnings::add);
            jmeter(run).ifPresent(warnings::add);
        }
        long coarse = cells.stream()
                .map(cell -> cell.figures().latency().p50Micros())
                .filter(median -> median != null && median < 1_500)
                .count();
        if (coarse > 0) {
            warnings.add(
                    new Warning(
                            Warning.Kind.BELOW_RESOLUTION,
                            "JMeter times in whole milliseconds, and in " + coarse + " of " + cells.size()
                                    + " measurements the median is at or below 1 ms. There, go by the rate and the mean, not by the percentiles."));
        }
        if (run.turns().stream().anyMatch(turn -> turn.errors().containsKey(NO_PORTS))) {
            warnings.add(
                    new Warning(
                            Warning.Kind.EPHEMERAL_PORTS,
                            "JMeter ran short of ephemeral ports. Use fewer threads, or widen the sysctl"
                                    + " net.ipv4.ip_local_port_range (net.inet.ip.portrange.first on macOS). pgduel changes no system setting."));
        }
        return warnings;
    }

    private static Optional<Warning> ceiling(StoredRun run, List<Cell> cells) {
        Map<Boolean, List<String>> labels = run.manifest().progress().contenders().stream()
                .filter(entry -> !entry.label().equals(Manifest.CONTROL))
                .collect(Collectors.partitioningBy(
                        entry -> entry.name().equals(Manifest.NO_DATABASE), mapping(Manifest.Entry::label, toList())));
        double ceiling = requireNonNull(labels.get(true)).stream()
                .mapToDouble(label -> meanRate(cells, label))
                .max()
                .orElse(Double.NaN);
        List<String> near = requireNonNull(labels.get(false)).stream()
                .filter(label -> meanRate(cells, label) >= NEAR_CEILING * ceiling)
                .toList();
        return near.isEmpty()
                ? Optional.empty()
                : Optional.of(new Warning(
                        Warning.Kind.HTTP_LIMIT,
                        "HTTP and JMeter are the limit: " + Numbers.list(near) + " reached at least "
                                + Math.round(100 * NEAR_CEILING) + "% of the " + Numbers.plain(ceiling)
                                + " requests a second that are served with no database at all."));
    }

    private static double meanRate(List<Cell> cells, String label) {
        return cells.stream()
                .filter(cell -> cell.contender().equals(label))
                .map(Cell::perSecond)
                .filter(Objects::nonNull)
                .mapToDouble(Interval::estimate)
                .average()
                .orElse(Double.NaN);
    }

    private static Optional<Warning> jmeter(StoredRun run) {
        Figures all = Figures.of(run.turns());
        Double jmeter = all.cost().generatorCpuMicrosPerCall();
        if (jmeter == null) {
            return Optional.empty();
        }
        double machineMicros = run.turns().stream().mapToLong(Turn::nanos).sum()
                / 1e3
                * run.manifest().machine().cores();
        double share = jmeter * requireNonNull(all.calls()) / machineMicros;
        return share < LARGE_CPU_SHARE
                ? Optional.empty()
                : Optional.of(
                        new Warning(
                                Warning.Kind.JMETER_LIMIT,
                                "JMeter itself is a limit: it used " + Numbers.percent(share)
                                        + " of this machine's CPU, which pulls every ratio towards 1. Make the load elsewhere, with --engines and --target."));
    }
}
