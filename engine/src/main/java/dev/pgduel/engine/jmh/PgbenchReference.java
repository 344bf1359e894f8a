package dev.pgduel.engine.jmh;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Options;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.Access;
import dev.pgduel.engine.server.WorkloadServer;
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

/** Runs the workload through pgbench, where that is installed and can express it. */
final class PgbenchReference {
    private PgbenchReference() {}

    /** One figure for each pool and delay. */
    static List<Evidence.Reference> measure(RunFolder folder, Scenario scenario, WorkloadServer server, int round)
            throws IOException {
        Optional<Pgbench> pgbench = Pgbench.find(server.binaries());
        Optional<String> script = server.workload().pgbenchScript();
        if (pgbench.isEmpty() || script.isEmpty() || scenario.workload().mayWrite() || scenario.atFixedRates()) {
            return List.of();
        }
        Path file = Files.writeString(folder.raw("pgbench").resolve("script.sql"), script.get());
        List<Evidence.Reference> references = new ArrayList<>();
        for (Point route : scenario.routes()) {
            Access access = server.access(route);
            int connections = requireNonNullElse(route.pool(), Options.EQUAL_POOL);
            double rate = pgbench.get()
                    .rate(
                            access.database(),
                            file,
                            connections,
                            access.namedStatements(),
                            Duration.ofSeconds(scenario.quick() ? 1 : 2));
            references.add(new Evidence.Reference(round, route.withPool(connections), rate));
        }
        return references;
    }
}
