package dev.pgduel.runner.jmh;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Options;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Point;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.Access;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.workload.script.PgbenchScripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Runs the workload through pgbench, where that is installed and can express it, as the contenders' ceiling. */
final class PgbenchReference {
    private static final Duration LENGTH = Duration.ofSeconds(1);

    /** As deep as the pipelining client of Vert.x goes. */
    private static final int DEEPEST_PIPELINE = 256;

    private PgbenchReference() {}

    /** One figure for each pool and delay, and one in pipeline mode where that can be had. */
    static List<Evidence.Reference> measure(Scenario scenario, WorkloadServer server, int round, Cores placement)
            throws IOException {
        Optional<Pgbench> found = Pgbench.find(server.server().binaries());
        Optional<PgbenchScripts> scripts = server.pgbenchScripts();
        if (found.isEmpty() || scripts.isEmpty()) {
            return List.of();
        }
        Pgbench pgbench = found.get();
        Path folder = server.server().scratch();
        List<Integer> cpus = scenario.clientCpus(placement);
        int cores = scenario.jvmCores(placement);
        int threads = scenario.mostThreads();

        boolean pipelines = scenario.drivers().stream()
                        .anyMatch(contender ->
                                Boolean.parseBoolean(contender.options().get("pipelined")))
                && scripts.get().canPipeline()
                && pgbench.pipelines();
        List<Evidence.Reference> references = new ArrayList<>();
        for (Point route : scenario.routes()) {
            Access access = server.access(route);
            int pool = requireNonNullElse(route.pool(), Options.EQUAL_POOL);
            Pgbench.Totals plain = pgbench.run(
                    access.database(),
                    written(scripts.get(), folder, text -> text),
                    pool,
                    access.namedStatements(),
                    LENGTH,
                    cpus);
            server.watch().addCalls(plain.transactions(), 1);
            Double pipelined = null;
            if (pipelines) {
                int connections = Math.min(cores, pool);
                int depth = Math.min(DEEPEST_PIPELINE, Math.max(1, threads / connections));
                Pgbench.Scripts file = written(
                        scripts.get(), folder, text -> "\\startpipeline\n" + text.repeat(depth) + "\\endpipeline\n");
                Pgbench.Totals deep =
                        pgbench.run(access.database(), file, connections, access.namedStatements(), LENGTH, cpus);
                server.watch().addCalls(deep.transactions(), depth);
                pipelined = depth * deep.perSecond();
            }
            references.add(new Evidence.Reference(
                    round, route.withPool(pool).withCores(placement), plain.perSecond(), pipelined));
        }
        return references;
    }

    /** Writes the scripts into the folder, each changed as given. */
    private static Pgbench.Scripts written(PgbenchScripts scripts, Path folder, UnaryOperator<String> change)
            throws IOException {
        List<String> files = new ArrayList<>();
        for (PgbenchScripts.Weighted script : scripts.scripts()) {
            files.add(Files.writeString(
                            folder.resolve("script-" + (files.size() + 1) + ".sql"), change.apply(script.text()))
                    + "@" + script.weight());
        }
        return new Pgbench.Scripts(files, scripts.defines());
    }
}
