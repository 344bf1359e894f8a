package dev.pgduel.engine.jmh;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Options;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.Access;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Cores;
import dev.pgduel.format.Evidence;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunFolder;
import dev.pgduel.testbed.Pgbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the workload through pgbench, where that is installed and can express it, as the contenders' ceiling. */
final class PgbenchReference {
    private static final Duration LENGTH = Duration.ofSeconds(1);

    /** As deep as the pipelining client of Vert.x goes. */
    private static final int DEEPEST_PIPELINE = 256;

    private PgbenchReference() {}

    /** One figure for each pool and delay, and one in pipeline mode where that can be had. */
    static List<Evidence.Reference> measure(
            RunFolder folder, Scenario scenario, WorkloadServer server, int round, Cores placement) throws IOException {
        Optional<Pgbench> found = Pgbench.find(server.binaries());
        Optional<String> script = server.workload().pgbenchScript();
        if (found.isEmpty() || script.isEmpty() || scenario.workload().mayWrite() || scenario.atFixedRates()) {
            return List.of();
        }
        Pgbench pgbench = found.get();
        Path raw = folder.raw("pgbench");
        List<Integer> cpus = scenario.clientCpus(placement);
        int cores = cpus.isEmpty() ? Runtime.getRuntime().availableProcessors() : cpus.size();
        int threads = scenario.points().stream()
                .mapToInt(point -> requireNonNull(point.threads()))
                .max()
                .orElseThrow();
        // Transactions that hold their locks for a whole pipeline would deadlock.
        boolean pipelines = scenario.contenders().stream()
                        .anyMatch(contender ->
                                Boolean.parseBoolean(contender.options().get("pipelined")))
                && !script.get().contains("begin;")
                && pgbench.pipelines();
        List<Evidence.Reference> references = new ArrayList<>();
        for (Point route : scenario.routes()) {
            Access access = server.access(route);
            int pool = requireNonNullElse(route.pool(), Options.EQUAL_POOL);
            double rate = pgbench.rate(
                    access.database(),
                    Files.writeString(raw.resolve("script.sql"), script.get()),
                    pool,
                    access.namedStatements(),
                    LENGTH,
                    cpus);
            Double pipelined = null;
            if (pipelines) {
                int connections = Math.min(cores, pool);
                int depth = Math.min(DEEPEST_PIPELINE, Math.max(1, threads / connections));
                Path file = Files.writeString(
                        raw.resolve("pipeline.sql"),
                        "\\startpipeline\n" + script.get().repeat(depth) + "\\endpipeline\n");
                pipelined = depth
                        * pgbench.rate(access.database(), file, connections, access.namedStatements(), LENGTH, cpus);
            }
            references.add(new Evidence.Reference(round, route.withPool(pool).withCores(placement), rate, pipelined));
        }
        return references;
    }
}
