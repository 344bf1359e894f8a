package dev.pgduel.cli.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.run.Warning;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.run.ContenderJvm;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives each contender an echo server, and loads them in turn from one JMeter. */
final class HttpRig implements Rig {
    /** JMeter's own compiler needs about this long at full load. */
    private static final Duration JMETER_WARMUP = Duration.ofSeconds(25);

    private final Context context;
    private final boolean dashboard;
    private final Map<Contender, Libraries> libraries;
    private final @Nullable Server server;
    private final Jmeter jmeter;
    private final JtlArchive archive;
    private boolean jmeterIsWarm;

    HttpRig(Context context, RemoteEngines remotes, boolean dashboard) throws IOException {
        this.context = context;
        this.dashboard = dashboard;
        Scenario scenario = context.scenario();
        libraries = context.libraries();
        int connections = context.connections(libraries);
        archive = new JtlArchive(context);
        server = connections == 0 ? null : new Server(context, connections);
        jmeter = new Jmeter(context, remotes);
        jmeterIsWarm = scenario.quick() || scenario.pace().maxWarmup().compareTo(JMETER_WARMUP) < 0;
    }

    @Override
    public Optional<Server> server() {
        return Optional.ofNullable(server);
    }

    @Override
    public ContenderJvm start(Contender contender, int round, int turns) throws IOException {
        return new HttpJvm(context, this, libraries(contender), round);
    }

    @Override
    public Libraries libraries(Contender contender) {
        return requireNonNull(libraries.get(contender));
    }

    /** JMeter, which is first warmed against whichever server asks. */
    Jmeter jmeter(InetSocketAddress against) throws IOException {
        for (int run = 0; !jmeterIsWarm && run < 5; run++) {
            jmeter.run(against, 2, JMETER_WARMUP.dividedBy(5).minusSeconds(1));
        }
        jmeterIsWarm = true;
        return jmeter;
    }

    JtlArchive archive() {
        return archive;
    }

    @Override
    public List<Warning> warnings() {
        return context.scenario().contenders().get(0).name().equals(Lineup.TARGET)
                ? List.of(
                        new Warning(
                                Warning.Kind.SAME_JVM,
                                "A --target is the same JVM in every round, so the intervals leave out how one JVM"
                                        + " differs from the next. Its warm-up is judged by its rate alone, and its CPU and memory are not known."))
                : List.of();
    }

    @Override
    public void finish() throws IOException {
        jmeter.close();
        if (dashboard) {
            archive.buildDashboard();
        }
    }

    @Override
    public void close() {
        jmeter.close();
        if (server != null) {
            server.close();
        }
    }
}
