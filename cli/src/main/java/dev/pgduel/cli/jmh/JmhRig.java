package dev.pgduel.cli.jmh;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.run.Why;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.run.ContenderJvm;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import dev.pgduel.cli.why.PgbenchReference;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each contender a JMH fork on the one server. */
final class JmhRig implements Rig {
    private final Context context;
    private final Map<Contender, Libraries> libraries;
    private final Server server;

    JmhRig(Context context) {
        this.context = context;
        Scenario scenario = context.scenario();
        if (!scenario.contenders().stream().allMatch(Lineup::hasDriver)) {
            throw new BadInputException("The contender none has no driver to measure. It belongs to pgduel http.");
        }
        libraries = context.libraries();
        int connections = context.connections(libraries);
        server = new Server(context, connections);
    }

    @Override
    public Optional<Server> server() {
        return Optional.of(server);
    }

    @Override
    public ContenderJvm start(Contender contender, int round, int turns) throws IOException {
        return new JmhJvm(context, server, libraries(contender), round, turns);
    }

    @Override
    public Libraries libraries(Contender contender) {
        return requireNonNull(libraries.get(contender));
    }

    @Override
    public List<Why.Reference> references(int round) throws IOException {
        return PgbenchReference.measure(context, server, round);
    }

    @Override
    public void close() {
        server.close();
    }
}
