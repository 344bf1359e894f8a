package dev.pgduel.runner.service;

import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.runner.http.HttpLoad;
import dev.pgduel.runner.http.ServerMeter;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** A JVM of the user's service that has started and listens, with its own database and all that is needed to load it and to measure it. */
final class RunningService implements AutoCloseable {
    /** A service that writes all the time, as with a background job, is given this long to stop. */
    private static final int MOST_LOOKS = 20;

    private static final Duration QUIET = Duration.ofMillis(400);
    private static final Duration LONGEST_RUNNERS = Duration.ofSeconds(45);

    /** Each sample costs the service about as much CPU as a cheap request. */
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(4);

    private final ServiceDatabase database;
    private final RequestSender sender;
    private final ServiceProcess process;
    private final Duration startUp;
    private final Management management;
    private final HttpCaller caller;
    private final RequestMix mix;
    private final HttpLoad load;

    /** Waits for a process that has just been started, and ends it if it does not come up. */
    RunningService(
            ServiceProcess process,
            ServiceDatabase database,
            Function<HttpCaller, RequestSender> senders,
            Function<RequestSender, RequestMix> mixes,
            Scenario scenario,
            Function<ServerMeter, HttpLoad.Subject> subject)
            throws IOException {
        this.process = process;
        this.database = database;
        ServerMeter meter;
        try {
            startUp = process.awaitPort();
            management = new Management(process.name(), process.pid());
            meter = new ServerMeter(process.pid(), management::read);
        } catch (IOException | RuntimeException e) {
            process.close();
            throw e;
        }
        caller = new HttpCaller("127.0.0.1", process.port());
        sender = senders.apply(caller);
        mix = mixes.apply(sender);
        load = new HttpLoad(scenario, subject.apply(meter), caller, mix);
    }

    /** Waits until the work of its start is over, which may go on after it has begun to listen. */
    void awaitQuiet(Abort abort) throws IOException {
        for (long giveUp = System.nanoTime() + LONGEST_RUNNERS.toNanos();
                management.isStarting() && System.nanoTime() < giveUp; ) {
            abort.sleep(QUIET);
        }
        long earlier = -1;
        for (int look = 0; look < MOST_LOOKS && !database.isShared(); look++) {
            long now = database.writingTransactions();
            if (now == earlier) {
                return;
            }
            earlier = now;
            abort.sleep(QUIET);
        }
    }

    ServiceDatabase database() {
        return database;
    }

    RequestSender sender() {
        return sender;
    }

    ServiceProcess process() {
        return process;
    }

    /** The time from the start of its process until it accepted a connection. */
    Duration startUp() {
        return startUp;
    }

    Management management() {
        return management;
    }

    RequestMix mix() {
        return mix;
    }

    HttpLoad load() {
        return load;
    }

    Turn take(TurnPlan plan) {
        return mix.withStatuses(load.take(plan));
    }

    /** Plays a turn, and returns the mean time for which a request held connections. It is empty unless the pool is HikariCP. */
    Optional<Duration> timeHeld(TurnPlan plan) {
        return management.hikari("Pool", "ActiveConnections").map(active -> {
            try (HeldConnections held = new HeldConnections(active, SAMPLE_INTERVAL)) {
                Turn turn = take(plan);
                return Duration.ofNanos(
                        held.heldNanos() / Math.max(1, turn.calls() + turn.errorCount() + turn.discardedCalls()));
            }
        });
    }

    @Override
    public void close() {
        process.close();
        management.close();
        load.close();
        caller.close();
        database.close();
    }
}
