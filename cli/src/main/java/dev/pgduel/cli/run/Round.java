package dev.pgduel.cli.run;

import java.util.ArrayList;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import dev.pgduel.api.catalog.Contender;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import dev.pgduel.analysis.run.Point;
import java.util.Random;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.api.adapter.Threads;
import java.util.concurrent.TimeUnit;
import static java.util.Objects.requireNonNull;
/** One fresh JVM for each contender: started, warmed, and then measured in turns. */
final class Round implements AutoCloseable {
    private static final int CALLS_PER_TURN = 20;

    private final int number;
    private final Scenario scenario;
    private final Rig.Kind kind;
    private final Rig rig;
    private final Ledger ledger;
    private final Progress progress;
    private final Map<String, Entrant> entrants = new LinkedHashMap<>();
    private final Map<String, Warmup> warmups = new LinkedHashMap<>();

    Round(int number, Scenario scenario, Rig.Kind kind, Rig rig, Ledger ledger, Progress progress) {
        this.number = number;
        this.scenario = scenario;
        this.kind = kind;
        this.rig = rig;
        this.ledger = ledger;
        this.progress = progress;
    }

    void play(Random random) throws IOException {
        start();
        warm(random);
        measure(random);
        together(entrants.values(), entrant -> {
            entrant.finish();
            return entrant;
        });
    }

    private void start() throws IOException {
        progress.preparing("starting " + scenario.contenders().size() + " JVMs");
        for (Contender contender : scenario.contenders()) {
            Entrant entrant = rig.start(contender, number, scenario.points().size() * scenario.pace().turns());
            entrants.put(contender.label(), entrant);
            warmups.put(contender.label(), new Warmup(entrant, scenario, kind.warmup()));
        }
        ledger.enter(together(entrants.values(), Entrant::awaitReady));
    }

    private void warm(Random random) throws IOException {
        progress.preparing("warming all JVMs together");
        together(warmups.values(), warmup -> {
            warmup.prime();
            return warmup;
        });
        for (String label : Schedule.shuffled(List.copyOf(warmups.keySet()), random)) {
            requireNonNull(warmups.get(label)).settle(() -> progress.preparing("warming " + label));
        }
        recordLives();
        for (Entrant entrant : entrants.values()) {
            entrant.endWarmup();
        }
    }

    private void measure(Random random) throws IOException {
        List<Schedule.Slot> slots = Schedule.of(List.copyOf(entrants.keySet()), scenario.points(), scenario.pace().turns(), random);
        for (int i = 0; i < slots.size(); i++) {
            progress.measuring(i, slots.size());
            Schedule.Slot slot = slots.get(i);
            ledger.add(requireNonNull(entrants.get(slot.contender())).take(slot.point(), length(slot.point())));
        }
        recordLives();
    }

    /** The same for every contender at a point: long enough for the slowest of them. */
    private Duration length(Point point) {
        Duration slowest = warmups.values().stream().map(warmup -> warmup.expectedCall(point)).max(Duration::compareTo).orElseThrow();
        Duration needed = slowest.multipliedBy(CALLS_PER_TURN).truncatedTo(ChronoUnit.MILLIS);
        return scenario.quick() ? scenario.pace().turn() : Collections.max(List.of(scenario.pace().turn(), needed));
    }

    private void recordLives() throws IOException {
        ledger.record(number, warmups.entrySet().stream().map(each -> each.getValue().life(number, each.getKey())).toList());
    }

    private interface Step<T, R> {
        R on(T item) throws IOException;
    }

    /** Takes a step for all at once, and fails as soon as any one does. */
    private <T, R> List<R> together(Collection<T> items, Step<T, R> step) throws IOException {
        ExecutorService threads = Executors.newCachedThreadPool(Threads.factory("pgduel-round", false));
        try {
            java.util.concurrent.CompletionService<R> ending = new java.util.concurrent.ExecutorCompletionService<>(threads);
            List<Future<R>> steps = items.stream().map(item -> ending.submit(() -> step.on(item))).toList();
            for (int left = steps.size(); left > 0; ) {
                Future<R> ended = ending.poll(1, TimeUnit.SECONDS);
                progress.tick();
                if (ended != null) {
                    ended.get();
                    left--;
                }
            }
            List<R> results = new ArrayList<>();
            for (Future<R> ended : steps) {
                results.add(ended.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunException("It was interrupted.", e);
        } finally {
            threads.shutdownNow();
        }
    }

    @Override
    public void close() {
        entrants.values().forEach(Entrant::close);
    }
}
