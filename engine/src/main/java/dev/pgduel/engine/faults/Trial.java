package dev.pgduel.engine.faults;

import dev.pgduel.api.Database;
import dev.pgduel.api.Options;
import dev.pgduel.engine.process.ForkedJvm;
import dev.pgduel.engine.process.Parallel;
import dev.pgduel.engine.process.RunException;
import dev.pgduel.engine.run.Manifests;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.format.Fault;
import dev.pgduel.format.FaultTrial;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.harness.faults.SteadyWriter;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One fault, once: a fresh server, and a fresh JVM for each contender, all under their steady load at the same time. */
final class Trial implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration LONGEST_WARMUP = Duration.ofSeconds(30);

    /** The steady load before the fault that is stored. */
    private static final long LEAD_MILLIS = 2_000;

    private final Run run;
    private final FaultRun plan;
    private final FailingDatabase database;
    private final List<Caller> writers = new ArrayList<>();

    private record Caller(int number, Entrant entrant, Database way, ForkedJvm fork, CallLog log) {}

    private Trial(Run run, FaultRun plan, FailingDatabase database) {
        this.run = run;
        this.plan = plan;
        this.database = database;
    }

    /** Gives each contender's outcome, which has been stored. The name is for the folder of the logs. */
    static List<FaultTrial> play(Run run, FaultRun plan, List<Entrant> entrants, Fault fault, int round, String name)
            throws IOException {
        int connections = entrants.stream()
                .mapToInt(entrant -> entrant.contender().connections(plan.pool()))
                .sum();
        try (FailingDatabase database = new FailingDatabase(run, plan, fault, connections);
                Trial trial = new Trial(run, plan, database)) {
            if (!run.manifest().hasBegun()) {
                run.manifest()
                        .begin(Manifests.ofLegs(
                                RunKind.FAULTS,
                                plan.seed(),
                                "numbered rows, " + Numbers.plain(plan.perSecond()) + " a second from each contender",
                                plan.settings(),
                                plan.jdk(),
                                database.postgres()
                                        .access()
                                        .facts(database.postgres().own())));
            }
            trial.start(entrants, run.folder().raw(fault + "-" + name), round > 0);
            List<FaultTrial> outcomes;
            try {
                outcomes = trial.watch(fault, round);
            } finally {
                Optional.ofNullable(plan.server().database())
                        .ifPresent(users -> run.say(Run.written(
                                trial.writers.stream()
                                        .mapToLong(writer -> writer.log.acknowledgedCalls())
                                        .sum(),
                                users.address())));
            }
            run.folder().appendLines(FaultTrial.FILE, outcomes);
            run.manifest().save();
            return outcomes;
        }
    }

    private void start(List<Entrant> entrants, Path logs, boolean listed) throws IOException {
        for (Entrant entrant : entrants) {
            Database way = database.addWriter();
            // The load is light, and many JVMs start at once.
            List<String> arguments = entrant.contender()
                    .withJvmArguments(List.of("-XX:TieredStopAtLevel=1"))
                    .jvmArguments();
            writers.add(new Caller(
                    writers.size(),
                    entrant,
                    way,
                    ForkedJvm.of(
                            entrant.contender().label(),
                            plan.jdk(),
                            arguments,
                            SteadyWriter.class,
                            way.password(),
                            logs.resolve((writers.size() + 1) + ".log"),
                            run.abort()),
                    new CallLog(plan.perSecond())));
        }
        List<Manifest.Entry> entries = Parallel.map(writers, this::open, () -> {});
        if (listed) {
            entries.forEach(run.manifest()::addContender);
        }
        writers.forEach(writer ->
                writer.fork.tell(new Order.Steady(database.insert(writer.number), plan.perSecond(), plan.threads())));
    }

    private Manifest.Entry open(Caller writer) throws IOException {
        Contender contender = writer.entrant.contender();
        Options options = database.postgres()
                .access()
                .options(plan.settings(), plan.pool(), contender.driverOptions())
                .withDeadline(Options.NO_DEADLINE);
        writer.fork.connect();
        Reply.Opened opened = writer.fork.ask(
                contender.opening(writer.way, options, new WorkloadSpec.Echoes(false), plan.seed()),
                Reply.Opened.class,
                PATIENCE);
        return contender.entry(opened.setups().get(0), plan.pool(), Map.of(), contender.jars());
    }

    private List<FaultTrial> watch(Fault fault, int round) throws IOException {
        long warmMillis = System.currentTimeMillis() + LEAD_MILLIS / 2;
        long steadyMillis = pollUntilSteady(warmMillis, LONGEST_WARMUP);
        for (Caller writer : writers) {
            if (!writer.log.isSteady(warmMillis, steadyMillis)) {
                throw new RunException(writer.entrant.contender().label() + " did not hold "
                        + Numbers.plain(plan.perSecond()) + " writes a second even before the fault. "
                        + (writer.log.failures().isEmpty()
                                ? "Lower --rate, or run fewer contenders."
                                : "Its errors: "
                                        + Numbers.list(writer.log.failures().keySet())));
            }
            writer.log.forgetWarmup();
        }
        long faultMillis = database.strike();
        long backMillis = System.currentTimeMillis();
        CallLog.Times times = new CallLog.Times(
                faultMillis - LEAD_MILLIS, faultMillis, backMillis, pollUntilSteady(backMillis, plan.watch()));
        List<Integer> connections = writers.stream()
                .map(writer -> database.connections(writer.number))
                .toList();
        close();
        return writers.stream()
                .map(writer -> writer.log.asTrial(
                        writer.entrant,
                        fault,
                        round,
                        times,
                        connections.get(writer.number),
                        database.rows(writer.number)))
                .toList();
    }

    /** Gives the time at which all were steady, or at which it gave up. */
    private long pollUntilSteady(long sinceMillis, Duration longest) {
        while (true) {
            run.abort().sleep(POLL);
            long now = System.currentTimeMillis();
            writers.forEach(
                    writer -> writer.log.add(writer.fork.ask(new Order.Poll(false), Reply.Calls.class, PATIENCE)));
            if (now >= sinceMillis + longest.toMillis()
                    || writers.stream().allMatch(writer -> writer.log.isSteady(sinceMillis, now))) {
                return now;
            }
        }
    }

    @Override
    public void close() {
        writers.forEach(writer -> writer.fork.close());
    }
}
