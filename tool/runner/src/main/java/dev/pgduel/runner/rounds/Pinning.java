package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Cores;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.CoreSplit;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the processes of a round on their halves of the machine. With shared cores it does nothing. */
final class Pinning implements AutoCloseable {
    private final @Nullable CoreSplit split;
    private final LoadGenerator loadGenerator;

    /** Moves the database at once, so that the backends that it starts are on its half too. */
    Pinning(Scenario scenario, Cores placement, LoadGenerator loadGenerator) {
        this.split = placement == Cores.SPLIT ? scenario.split() : null;
        this.loadGenerator = loadGenerator;
        CoreSplit halves = scenario.split();
        if (halves != null) {
            loadGenerator
                    .server()
                    .ifPresent(server -> server.pin(placement == Cores.SPLIT ? halves.server() : halves.all()));
        }
    }

    /** Until now the JVMs have had every core to compile on. pgduel holds the proxy, so it joins the database. */
    void confine(Collection<ContenderJvm> jvms) {
        if (split != null) {
            jvms.stream().flatMap(jvm -> jvm.pid().stream()).forEach(pid -> CoreSplit.pin(pid, split.client()));
            pinOthers(split.server());
        }
    }

    private void pinOthers(List<Integer> cpus) {
        loadGenerator.helperPids().forEach(pid -> CoreSplit.pin(pid, cpus));
        CoreSplit.pin(ProcessHandle.current().pid(), cpus);
    }

    @Override
    public void close() {
        if (split != null) {
            pinOthers(split.all());
        }
    }
}
