package dev.pgduel.runner.faults;

import dev.pgduel.harness.link.Order;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.FaultTrial;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.Parallel;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.run.Manifests;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.server.Access;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** One trial of a fault: a fresh server, and a fresh JVM for each of some contenders, which all suffer the same fault together. */
final class Trial implements AutoCloseable {
    /** The round trip of the tests of a cure. It is long, so that a load that keeps every connection busy is still light. */
    static final Duration DELAY = Duration.ofMillis(40);

    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration LONGEST_WARMUP = Duration.ofSeconds(30);
    private static final Duration BUSY_WARMUP = Duration.ofSeconds(7);

    /** The steady load before the fault that is stored. */
    private static final long LEAD_MILLIS = 2_000;

    private final Run run;
    private final FaultRun plan;
    private final Fault fault;
    private final FailingDatabase database;
    private final List<Writer> writers = new ArrayList<>();
    private final List<Manifest.Entry> entries;

    /** Starts the server and the JVMs. The name is that of the folder for their logs. */
    Trial(
            Run run,
            FaultRun plan,
            List<FaultVariant> variants,
            Fault fault,
            Duration delay,
            boolean inNamespaces,
            String name)
            throws IOException {
        this.run = run;
        this.plan = plan;
        this.fault = fault;
        database = new FailingDatabase(
                run,
                plan,
                fault,
                variants.stream()
                        .mapToInt(variant -> variant.contender().connections(plan.pool()))
                        .sum());
        try {
            Access access = database.postgres().access();
            if (!run.manifest().hasBegun()) {
                run.manifest()
                        .begin(Manifests.ofLegs(
                                RunKind.FAULTS,
                                plan.seed(),
                                "numbered rows, " + Numbers.plain(plan.perSecond()) + " a second from each contender",
                                plan.settings(),
                                plan.jdk(),
                                access.facts(database.postgres().own())));
            }
            for (FaultVariant variant : variants) {
                writers.add(new Writer(
                        run,
                        plan,
                        variant,
                        writers.size(),
                        database.addWriter(delay),
                        run.folder().raw(name),
                        inNamespaces));
            }
            entries = Parallel.map(writers, writer -> writer.open(plan, access), () -> {});
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Plays the fault under the steady rate, and returns the outcome of each contender that held that rate before it. */
    List<FaultTrial> atTheRate(int round) throws IOException {
        writers.forEach(writer ->
                writer.tell(new Order.Steady(database.insert(writer.number), plan.perSecond(), plan.threads())));
        List<Writer> steady = steady();
        steady.forEach(writer -> run.manifest().addContender(entries.get(writer.number)));
        return watch(steady, round);
    }

    /** Plays the fault while every connection is busy, and as many calls again are waiting for one. */
    List<FaultTrial> whileBusy() throws IOException {
        writers.forEach(writer -> writer.tell(new Order.Busy(database.insert(writer.number), 2 * writer.pool() + 4)));
        run.abort().sleep(BUSY_WARMUP);
        writers.forEach(Writer::poll);
        writers.forEach(writer -> writer.log.expectRecentRate(System.currentTimeMillis()));
        return watch(steady(), 0);
    }

    /**
     * Has each contender write some slow rows at once, each taking the given time, and waits until all have ended or
     * given up.
     */
    List<Writer> write(ToIntFunction<Writer> rows, Duration time) {
        for (Writer writer : writers) {
            for (int row = 0; row < rows.applyAsInt(writer); row++) {
                writer.tell(new Order.Write(database.timedInsert(writer.number), time.toMillis()));
            }
        }
        long giveUp = System.nanoTime() + time.plus(LONGEST_WARMUP).toNanos();
        do {
            run.abort().sleep(DELAY);
            writers.forEach(Writer::poll);
        } while (writers.stream().anyMatch(writer -> writer.log.hungCalls(Long.MAX_VALUE) > 0)
                && System.nanoTime() < giveUp);
        return writers;
    }

    List<Long> rows(Writer writer) {
        return database.rows(writer.number);
    }

    /** Waits for the contenders to hold their rate, and ends those that do not. */
    private List<Writer> steady() {
        long warmMillis = System.currentTimeMillis() + LEAD_MILLIS / 2;
        long steadyMillis = pollUntilSteady(writers, warmMillis, LONGEST_WARMUP);
        List<Writer> steady = writers.stream()
                .filter(writer -> writer.log.isSteady(warmMillis, steadyMillis))
                .toList();
        for (Writer writer : writers) {
            if (writer.log.acknowledgedCalls() == 0) {
                throw new RunException(writer.variant.label() + " wrote nothing even before the fault. Its errors: "
                        + Numbers.list(writer.log.failures().keySet()));
            }
            if (!steady.contains(writer)) {
                writer.close();
            }
            writer.log.forgetWarmup();
        }
        return steady;
    }

    private List<FaultTrial> watch(List<Writer> watched, int round) throws IOException {
        if (watched.isEmpty()) {
            return List.of();
        }
        List<Boolean> dropped = new ArrayList<>();
        long faultMillis = database.strike(() -> dropped.addAll(Parallel.map(watched, Writer::dropPackets, () -> {})));
        long backMillis = System.currentTimeMillis();
        CallLog.Times times = new CallLog.Times(
                faultMillis - LEAD_MILLIS, faultMillis, backMillis, pollUntilSteady(watched, backMillis, plan.watch()));
        List<Integer> connections = writers.stream()
                .map(writer -> database.connections(writer.number))
                .toList();
        writers.forEach(Writer::close);
        return watched.stream()
                .map(writer -> writer.log.asTrial(
                        writer.variant,
                        fault,
                        round,
                        times,
                        connections.get(writer.number),
                        rows(writer),
                        dropped.isEmpty() ? null : dropped.get(0)))
                .toList();
    }

    /** Returns the time at which all were steady, or at which it gave up. */
    private long pollUntilSteady(List<Writer> watched, long sinceMillis, Duration longest) {
        while (true) {
            run.abort().sleep(POLL);
            long now = System.currentTimeMillis();
            watched.forEach(Writer::poll);
            if (now >= sinceMillis + longest.toMillis()
                    || watched.stream().allMatch(writer -> writer.log.isSteady(sinceMillis, now))) {
                return now;
            }
        }
    }

    @Override
    public void close() {
        writers.forEach(Writer::close);
        Optional.ofNullable(plan.server().database())
                .ifPresent(users -> run.say(Run.written(
                        writers.stream()
                                .mapToLong(writer -> writer.log.acknowledgedCalls())
                                .sum(),
                        users.address())));
        database.close();
    }
}
