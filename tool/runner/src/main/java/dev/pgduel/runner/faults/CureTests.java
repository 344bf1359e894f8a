package dev.pgduel.runner.faults;

import static java.util.Objects.requireNonNull;

import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.Fault;
import dev.pgduel.runner.run.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The two tests that a cure must pass: it holds while every connection is busy, and it does no harm when nothing fails. */
final class CureTests {
    /** Just under the 5 s that the advised options allow a call. */
    private static final Duration SLOW_CALL = Duration.ofMillis(4_500);

    /** The idle periods to try. Some are shorter and some longer than the advised time-outs, with and without the slow call. */
    private static final List<Duration> QUIET_SPELLS =
            Stream.of(1_800, 2_900, 4_600, 7_500).map(Duration::ofMillis).toList();

    /** Enough for every library to have cached the statement. */
    private static final int QUICK_BURSTS = 6;

    private final Run run;
    private final FaultRun plan;
    private final boolean namespaces;
    private final Map<String, List<CureTest.Busy>> busy = new HashMap<>();
    private final Map<String, CureTest.Healthy> healthy = new HashMap<>();
    private int trials;

    CureTests(Run run, FaultRun plan, boolean namespaces) {
        this.run = run;
        this.plan = plan;
        this.namespaces = namespaces;
    }

    void play(List<FaultVariant> variants, int together) throws IOException {
        List<FaultVariant> candidates =
                variants.stream().filter(FaultVariant::isCandidate).toList();
        for (Fault fault : plan.faults()) {
            for (List<FaultVariant> group : FaultRun.groups(candidates, together / 2)) {
                run.say("Testing the cures: " + fault + ", while every connection is busy.");
                try (Trial trial = new Trial(
                        run,
                        plan,
                        group,
                        fault,
                        Trial.DELAY,
                        namespaces && fault == Fault.BLACKHOLE,
                        "busy-" + ++trials)) {
                    trial.whileBusy()
                            .forEach(outcome -> busy.computeIfAbsent(outcome.contender(), absent -> new ArrayList<>())
                                    .add(CureTest.Busy.of(outcome)));
                }
            }
        }
        // A contender without the options shows what they cost.
        for (List<FaultVariant> group : FaultRun.groups(candidates.isEmpty() ? List.of() : variants, together)) {
            run.say("Testing the cures: a healthy server, with quiet spells and slow calls.");
            try (Trial trial = new Trial(
                    run,
                    plan.withCachedStatements(),
                    group,
                    Fault.BLACKHOLE,
                    Trial.DELAY,
                    namespaces,
                    "healthy-" + ++trials)) {
                playHealthy(trial);
            }
        }
        run.folder()
                .appendLines(
                        CureTest.FILE, candidates.stream().map(this::result).toList());
    }

    /**
     * A time-out may count from a connection's last reply, and not from the start of a call. A login or a statement that is
     * prepared anew would restart it. So every connection runs the slow call's own statement just before each spell.
     */
    private void playHealthy(Trial trial) {
        List<Writer> writers = List.of();
        for (Duration quiet : QUIET_SPELLS) {
            for (int burst = 0; burst < QUICK_BURSTS; burst++) {
                trial.write(Writer::pool, Duration.ZERO);
            }
            run.abort().sleep(quiet);
            writers = trial.write(writer -> 1, SLOW_CALL);
        }
        writers.forEach(writer -> healthy.put(
                writer.variant.label(),
                new CureTest.Healthy(
                        writer.log.sentCalls(),
                        writer.log.sentCalls() - writer.log.acknowledgedCalls(),
                        writer.log.unacknowledged(trial.rows(writer)),
                        writer.log.failures(),
                        writer.log.acknowledgedCalls() == 0
                                ? 0
                                : writer.log.quickestMillis() / Trial.DELAY.toMillis())));
    }

    private CureTest result(FaultVariant variant) {
        BuiltIn.Cure cure = variant.cure();
        CureTest.Healthy plain = healthy.get(variant.variantOf());
        return new CureTest(
                variant.label(),
                busy.getOrDefault(variant.label(), List.of()),
                requireNonNull(healthy.get(variant.label())),
                plain == null ? null : plain.roundTrips(),
                cure == null ? null : new CureTest.Advice(cure.settings(), cure.price(), cure.otherwise()));
    }
}
