package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Setup;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** A load generator with no JVM and no server, on a clock that only its turns move. A test says how its contenders behave. */
final class FakeLoadGenerator implements LoadGenerator, Clock {
    /** One piece of work that a JVM was given. */
    record Work(int round, String contender, String stage, Point point, Duration ramp, Duration length, long seed) {}

    final List<Work> work = Collections.synchronizedList(new ArrayList<>());
    final Set<String> running = ConcurrentHashMap.newKeySet();
    ToDoubleFunction<Work> perSecond = work -> 10_000;
    ToDoubleFunction<Work> jitShare = work -> 0;
    ToLongFunction<Work> latencyMicros = work -> 100;
    Map<String, Long> errors = Map.of();
    Function<Work, Duration> drain = work -> Duration.ZERO;
    ToLongFunction<Work> lateMicros = work -> 0;

    /** Where it is set, calls at a rate queue for the pool, and hold a connection for an exponential time with this mean. */
    Duration hold;

    double busyCores = 1;
    long callsOutsideTheWindow;
    boolean seenInto = true;
    boolean severalCores;
    boolean closed;
    private final AtomicLong serials = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();

    List<Work> work(String contender, String stage) {
        return List.copyOf(work).stream()
                .filter(each ->
                        each.contender().equals(contender) && each.stage().equals(stage))
                .toList();
    }

    @Override
    public long nanos() {
        return nanos.get();
    }

    @Override
    public Optional<RunServer> server() {
        return Optional.empty();
    }

    @Override
    public Duration longTurn() {
        return Duration.ofMillis(400);
    }

    @Override
    public boolean hasSeveralCores(Scenario scenario, Cores placement) {
        return severalCores;
    }

    @Override
    public void afterPriming(Map<String, ContenderJvm> jvms) {
        jvms.values().forEach(jvm -> ((Jvm) jvm).stage = "settle");
    }

    @Override
    public ContenderJvm start(Contender contender, int round, Cores placement) {
        running.add(contender.label());
        return new Jvm((DriverContender) contender, round);
    }

    @Override
    public void close() {
        closed = true;
    }

    private final class Jvm implements ContenderJvm {
        private final DriverContender contender;
        private final int round;
        private String stage = "prime";
        private Integer openPool;
        private int queuedTurns;
        private Duration latestDrain = Duration.ZERO;

        @Override
        public Duration latestDrain() {
            return latestDrain;
        }

        Jvm(DriverContender contender, int round) {
            this.contender = contender;
            this.round = round;
        }

        @Override
        public Manifest.Entry awaitReady() throws IOException {
            return contender.entry(new Setup(10, false, Map.of()), 10, Map.of(), contender.jars());
        }

        @Override
        public long trickledCalls() {
            return 0;
        }

        @Override
        public Turn take(TurnPlan plan) {
            return play(
                    new Work(round, contender.label(), stage, plan.point(), plan.ramp(), plan.length(), plan.seed()));
        }

        @Override
        public void reopen(Point point) {
            openPool = point.pool();
        }

        /** Serves Poisson arrivals in their order, each by the connection that is free first. Gives the calls that ended in time. */
        private long queue(Work given, Histogram latency) {
            assertThat(openPool).isIn(null, given.point().pool());
            // Not the shared serial, which depends on how the warm-ups of the JVMs interleave.
            SplittableRandom random = new SplittableRandom(1_000L * round + queuedTurns++);
            PriorityQueue<Double> free =
                    new PriorityQueue<>(Collections.nCopies(given.point().pool(), 0.0));
            double end = given.length().toNanos() / 1e3;
            long ended = 0;
            for (double due = 0;
                    due < end;
                    due -= Math.log(random.nextDouble()) * 1e6 / given.point().rate()) {
                double done = Math.max(due, free.remove()) - Math.log(random.nextDouble()) * hold.toNanos() / 1e3;
                free.add(done);
                latency.recordValue(Math.round(done - due));
                ended += done < end ? 1 : 0;
            }
            return ended;
        }

        private Turn play(Work given) {
            work.add(given);
            long serial = serials.incrementAndGet();
            nanos.addAndGet(given.length().toNanos());
            latestDrain = drain.apply(given);
            long window = given.length().toNanos();
            double rate = Math.min(
                    perSecond.applyAsDouble(given),
                    requireNonNullElse(given.point().rate(), Integer.MAX_VALUE));
            long calls = Math.round(rate * window / 1e9);
            Histogram latency = new Histogram(2);
            if (hold != null && given.point().rate() != null && given.stage().equals("measure")) {
                calls = queue(given, latency);
            } else {
                latency.recordValueWithCount(latencyMicros.applyAsLong(given), calls);
            }
            Turn.JvmUse use = new Turn.JvmUse(
                    Math.round(busyCores * window),
                    calls * 1_000,
                    Math.round(jitShare.applyAsDouble(given) * window / 1e6),
                    window + serial,
                    0);
            return Turn.of(
                            round,
                            contender.label(),
                            given.point(),
                            window,
                            calls,
                            seenInto ? callsOutsideTheWindow : serial,
                            errors,
                            latency)
                    .withJvm(seenInto ? use : null)
                    .withDetails(null, given.point().rate() == null ? null : lateMicros.applyAsLong(given), null);
        }

        @Override
        public void endWarmup() {
            stage = "measure";
        }

        @Override
        public Integer peakThreads() {
            return 1;
        }

        @Override
        public Optional<Long> pid() {
            return Optional.empty();
        }

        @Override
        public void finish() {}

        @Override
        public void close() {
            running.remove(contender.label());
        }
    }
}
