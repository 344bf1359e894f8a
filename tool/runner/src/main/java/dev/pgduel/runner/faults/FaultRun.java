package dev.pgduel.runner.faults;

import dev.pgduel.api.Settings;
import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.FaultTrial;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.ServerChoice;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code pgduel faults} was asked for, and the order of its trials.
 *
 * @param watch the longest that a trial goes on after the server's return
 * @param testsCures whether the options that are meant as cures are also tested under load and on a healthy server
 */
public record FaultRun(
        List<DriverContender> contenders,
        List<Fault> faults,
        int rounds,
        int perSecond,
        int threads,
        Duration watch,
        Settings settings,
        @Nullable Integer pool,
        long seed,
        Jdk jdk,
        ServerChoice server,
        boolean testsCures)
        implements Run.Job {
    /** The calls a second that one core can carry through cold JVMs, the proxy and the server. */
    private static final int CALLS_PER_CORE = 1_200;

    private static final int MOST_TOGETHER = 14;

    @Override
    public void play(Run run) throws IOException {
        run.folder().appendText(FaultTrial.FILE, "");
        run.folder().appendText(CureTest.FILE, "");
        boolean namespaces = faults.contains(Fault.BLACKHOLE) && Namespace.isAvailable();
        List<FaultVariant> variants = new ArrayList<>(contenders.stream()
                .flatMap(contender -> FaultVariant.of(contender).stream())
                .toList());
        int together = Math.max(
                1, Math.min(MOST_TOGETHER, Runtime.getRuntime().availableProcessors() * CALLS_PER_CORE / perSecond));
        for (int round = 1; round <= rounds; round++) {
            for (Fault fault : faults) {
                Deque<List<FaultVariant>> groups = groups(variants, together);
                for (int number = 1; !groups.isEmpty(); number++) {
                    List<FaultVariant> group = groups.remove();
                    run.say("Round " + round + " of " + rounds + ": " + fault + ", with "
                            + Numbers.count(group.size(), "JVM") + " side by side.");
                    List<FaultVariant> behind = new ArrayList<>(group);
                    try (Trial trial = new Trial(
                            run,
                            this,
                            group,
                            fault,
                            Duration.ZERO,
                            namespaces && fault == Fault.BLACKHOLE,
                            fault + "-" + round + (number == 1 ? "" : "-" + number))) {
                        List<FaultTrial> outcomes = trial.atTheRate(round);
                        run.folder().appendLines(FaultTrial.FILE, outcomes);
                        outcomes.forEach(outcome ->
                                behind.removeIf(variant -> variant.label().equals(outcome.contender())));
                    }
                    if (!behind.isEmpty() && group.size() > 1) {
                        together = Math.min(together, (group.size() + 1) / 2);
                        groups.addAll(groups(behind, together));
                    } else if (!behind.isEmpty()) {
                        variants.removeAll(behind);
                        run.warn(
                                Warning.Kind.RATE_MISSED,
                                behind.get(0).label() + " did not hold " + Numbers.plain(perSecond)
                                        + " writes a second even alone and before the fault, so its trials from "
                                        + fault + " in round " + round + " on are left out. Lower --rate.");
                    }
                    run.manifest().save();
                }
            }
            run.manifest().endRound(0);
        }
        if (testsCures) {
            new CureTests(run, this, namespaces).play(variants, MOST_TOGETHER);
        }
    }

    /** Returns this plan with settings under which every library caches its statements. Vert.x as shipped does not. */
    FaultRun withCachedStatements() {
        return settings != Settings.SHIPPED
                ? this
                : new FaultRun(
                        contenders,
                        faults,
                        rounds,
                        perSecond,
                        threads,
                        watch,
                        Settings.EQUAL,
                        pool,
                        seed,
                        jdk,
                        server,
                        testsCures);
    }

    /** Splits the contenders into as few groups of about equal size as the machine can carry. */
    static Deque<List<FaultVariant>> groups(List<FaultVariant> variants, int largest) {
        int count = (variants.size() + largest - 1) / largest;
        return IntStream.range(0, count)
                .mapToObj(i ->
                        List.copyOf(variants.subList(i * variants.size() / count, (i + 1) * variants.size() / count)))
                .collect(Collectors.toCollection(ArrayDeque::new));
    }
}
