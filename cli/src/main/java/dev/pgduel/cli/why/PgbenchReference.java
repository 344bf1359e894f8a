package dev.pgduel.cli.why;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.run.Point;
import dev.pgduel.analysis.run.Why;
import dev.pgduel.api.Options;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Access;
import dev.pgduel.cli.server.Server;
import dev.pgduel.testbed.Pgbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the workload through pgbench, where that is installed and can express it. */
public final class PgbenchReference {
    private PgbenchReference() {}

    /** One figure for each pool and delay. */
    public static List<Why.Reference> measure(Rig.Context context, Server server, int round) throws IOException {
        Scenario scenario = context.scenario();
        Optional<Pgbench> pgbench = Pgbench.find(server.binaries());
        Optional<String> script = server.workload().pgbenchScript();
        if (pgbench.isEmpty() || script.isEmpty() || scenario.workload().mayWrite() || scenario.atFixedRates()) {
            return List.of();
        }
        Path file = Files.writeString(context.folder().raw("pgbench").resolve("script.sql"), script.get());
        List<Why.Reference> references = new ArrayList<>();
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
            references.add(new Why.Reference(round, route.withPool(connections), rate));
        }
        return references;
    }
}
