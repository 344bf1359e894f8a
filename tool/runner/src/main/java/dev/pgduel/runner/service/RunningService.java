package dev.pgduel.runner.service;

import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.runner.http.HttpLoad;
import dev.pgduel.runner.http.ServerMeter;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;

/** A JVM of the user's service that has started and listens, with all that is needed to load it and to measure it. */
final class RunningService implements AutoCloseable {
    private final ServiceProcess process;
    private final Duration startUp;
    private final Management management;
    private final HttpCaller caller;
    private final RequestMix mix;
    private final HttpLoad load;

    /** Waits for a process that has just been started, and ends it if it does not come up. */
    RunningService(
            ServiceProcess process,
            Function<HttpCaller, RequestMix> requests,
            Scenario scenario,
            Function<ServerMeter, HttpLoad.Subject> subject)
            throws IOException {
        this.process = process;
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
        mix = requests.apply(caller);
        load = new HttpLoad(scenario, subject.apply(meter), caller, mix);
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

    @Override
    public void close() {
        process.close();
        management.close();
        load.close();
        caller.close();
    }
}
