package dev.pgduel.runner.scenario;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Database;
import dev.pgduel.api.Settings;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.Profiler;
import dev.pgduel.testbed.CoreSplit;
import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.script.WritePolicy;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Everything that was asked for, with the defaults filled in.
 *
 * @param contenders with the control last
 * @param split the two halves of the machine, if any point has split cores
 */
public record Scenario(
        RunKind kind,
        List<Contender> contenders,
        String baseline,
        Settings settings,
        WorkloadChoice workload,
        List<Point> points,
        LoadKind load,
        boolean flame,
        RoundTiming timing,
        StopRule stop,
        boolean quick,
        long seed,
        Jdk jdk,

        ServerChoice server,
        @Nullable CoreSplit split) {

    /** The thread counts at which drivers are compared, unless the user names others. */
    public static final List<Integer> THREADS = List.of(5, 10, 20, 30, 40, 50);

    /** Raise this when turns measure something else, so that no run is resumed with rounds of another kind. */
    private static final int METHOD = 2;

    /**
     * How time is shared out in a round.
     *
     * @param turn the least length of a turn
     * @param turns how many each cell gets in a round, or fewer where slow calls make them longer
     */
    public record RoundTiming(Duration turn, int turns, Duration maxWarmup) {}

    /**
     * What a command chooses where the user does not.
     *
     * @param timing that of a closed loop
     * @param closedLoopRounds the rounds of a closed loop. Other kinds of load have longer rounds, and get the fewest that give a verdict.
     * @param gateTime the time that a gate has to decide
     */
    public record Defaults(
            RoundTiming timing,
            RoundTiming timingAtRate,
            RoundTiming quickTiming,
            int closedLoopRounds,
            Duration shortestTurn,
            List<Integer> threads,
            List<Integer> quickThreads,
            Cores cores,
            Duration gateTime) {}

    /** A name for a contender's files. A label may hold anything, so its place in the line-up keeps it apart. */
    public String fileName(Contender contender) {
        return (contenders.stream().map(Contender::label).toList().indexOf(contender.label()) + 1) + "-"
                + contender.label().replaceAll("[^\\w.-]", "_");
    }

    /** Those of the contenders that are drivers. */
    public List<DriverContender> drivers() {
        return Lineup.drivers(contenders);
    }

    public int mostThreads() {
        return points.stream()
                .mapToInt(point -> requireNonNull(point.threads()))
                .max()
                .orElseThrow();
    }

    public WritePolicy writePolicy() {
        return workload.writePolicy(server.database() == null);
    }

    /** A checksum of each input that a resumed run must share with its earlier rounds, by the name that a refusal gives it. */
    public Map<String, String> inputs() {
        Database database = server.database();
        Map<String, Object> inputs = new TreeMap<>(workload.inputs());
        inputs.put(
                "its options",
                List.of(
                        points,
                        load.target().map(Duration::toNanos).orElse(0L),
                        timing.turn.toNanos(),
                        timing.turns,
                        timing.maxWarmup.toNanos(),
                        settings,
                        seed,
                        baseline,
                        workload.allowWrites()));
        inputs.put(
                "its contenders", contenders.stream().map(Contender::identity).toList());
        inputs.put(
                "its server",
                database == null
                        ? "private"
                        : database.withSsl(database.sslMode(), null).url());
        inputs.put("pgduel's method", METHOD);
        inputs.put("the time zone", database == null ? ZoneId.systemDefault().getId() : database.timeZone());
        Map<String, String> checksums = new TreeMap<>();
        inputs.forEach((name, input) -> checksums.put(name, DigestUtils.sha256Hex(Json.pretty(input))));
        checksums.putAll(workload.namedFiles());
        return checksums;
    }

    /** A route is a pool and a delay. Each needs a client of its own. Sizing has one open at a time, and starts with the largest. */
    public List<Point> routes() {
        List<Point> routes = points.stream().map(Scenario::route).distinct().toList();
        return load.sizesPools() ? routes.subList(routes.size() - 1, routes.size()) : routes;
    }

    /** Whether sizing is to choose the pools that it tries. */
    public boolean choosesPools() {
        return load.sizesPools() && points.get(0).pool() == null;
    }

    public static Point route(Point point) {
        return new Point(null, point.pool(), point.delayMicros(), null);
    }

    /** The connections that all contenders hold at once. */
    public int connections() {
        return contenders.stream()
                .mapToInt(contender -> routes().stream()
                        .mapToInt(route -> contender.connections(route.pool()))
                        .sum())
                .sum();
    }

    /** The ways in which the JVMs and the database are placed. A round starts a JVM for each contender in each. */
    public List<Cores> placements() {
        return points.stream()
                .map(point -> requireNonNull(point.cores()))
                .distinct()
                .toList();
    }

    public List<Point> points(Cores placement) {
        return points.stream().filter(point -> point.cores() == placement).toList();
    }

    /** The CPUs that the measured JVMs are kept on, or none where they may use any. */
    public List<Integer> clientCpus(Cores placement) {
        return placement == Cores.SPLIT ? requireNonNull(split).client() : List.of();
    }

    /** The number of cores that a measured JVM can use. */
    public int jvmCores(Cores placement) {
        return placement == Cores.SPLIT
                ? clientCpus(placement).size()
                : Runtime.getRuntime().availableProcessors();
    }

    /** What this run adds to the arguments of every measured JVM. */
    public List<String> jvmArguments(Cores placement) {
        List<String> arguments = new ArrayList<>();
        if (placement == Cores.SPLIT) {
            // It starts on all cores, and must size its threads for those that it will be kept on.
            arguments.add("-XX:ActiveProcessorCount=" + jvmCores(placement));
        }

        if (flame) {
            arguments.addAll(Profiler.JVM_ARGUMENTS);
        }
        if (quick) {
            // A smoke test is over before the optimising compiler pays off.
            arguments.add("-XX:TieredStopAtLevel=1");
        }
        return arguments;
    }

    /** The folder, under {@code raw}, of one round's logs. */
    public String roundFolder(int round, Cores placement) {
        return "round-" + round + (placements().size() > 1 ? "-" + placement : "");
    }

    /** A contender with no database is only a ceiling, so one round of it is enough, unless it is the baseline. Those that are decided rest. */
    public List<Contender> playingIn(int round, Set<String> decided) {
        return contenders.stream()
                .filter(each -> !decided.contains(each.label()))
                .filter(each -> round == 1
                        || !each.isCeiling()
                        || each.isControl()
                        || each.label().equals(baseline))
                .toList();
    }
}
