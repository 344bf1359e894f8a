package dev.pgduel.cli;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.cli.options.ContenderOptions;
import dev.pgduel.cli.options.Converters;
import dev.pgduel.cli.options.JvmOptions;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.faults.FaultRun;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.ServerChoice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgduel faults}. */
@Command(
        name = "faults",
        description = {
            "Shows what each driver does when the database goes away.",
            "Each contender runs with its library's own settings, and again with its time-outs and checks."
        },
        footer = "%nExample: pgduel faults --fault failover --contender pgjdbc --contender vertx")
final class FaultsCommand extends StoringCommand {
    /** Longer than the 30 s that the libraries wait for a connection. */
    private static final Duration WATCH = Duration.ofSeconds(35);

    private static final Duration SHORTEST_WATCH = Duration.ofSeconds(4);
    private static final Duration LONGEST_WATCH = Duration.ofMinutes(40);
    private static final List<ContenderSpec> USUAL = Stream.of("pgjdbc", "r2dbc", "vertx", "vertx-pipelined")
            .map(ContenderSpec::parse)
            .toList();
    private static final int LEAST_RATE = 50;
    private static final int MOST_RATE = 1_000;

    @Option(
            names = "--fault",
            paramLabel = "kill|restart|blackhole|failover",
            split = ",",
            description = "Repeat it for each. Default: all, or with --db only blackhole.")
    private List<Fault> givenFaults = new ArrayList<>();

    @Mixin
    private final ContenderOptions contenders = new ContenderOptions();

    @Mixin
    private final JvmOptions jvm = new JvmOptions();

    @Option(
            names = "--rate",
            paramLabel = "N",
            converter = Converters.Rate.class,
            description = "Writes a second from each contender. Default: 100.")
    private int rate = 100;

    @Option(
            names = "--threads",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "The most threads that call a blocking driver. Default: 200, as in Tomcat.")
    private int threads = 200;

    @Option(
            names = "--pool",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Connections in the pool. Default: each library's own.")
    private @Nullable Integer pool;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "How often each fault is repeated. Default: 3.")
    private @Nullable Integer rounds;

    @Option(
            names = "--watch",
            paramLabel = "TIME",
            description = "How long to wait for a contender after the server's return. Default: 35s.")
    private @Nullable Duration givenWatch;

    @Option(names = "--quick", description = "A smoke test: one round, with a watch of 4s, which names no cure.")
    private boolean quick;

    @Option(names = "--allow-writes", description = "Permit a table on the server of --db.")
    private boolean allowWrites;

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Override
    Map<String, String> defaultsInHelp() {
        return Map.of("--contender", RunCommand.labels(USUAL), "--settings", "shipped");
    }

    @Override
    Run.Job resolve(Resolution resolution) {
        ServerChoice server = serverOptions.resolve(resolution);
        List<Fault> faults = resolution.store(
                "--fault",
                !givenFaults.isEmpty()
                        ? givenFaults.stream().distinct().toList()
                        : server.database() == null ? List.of(Fault.values()) : List.of(Fault.BLACKHOLE));
        Duration watch = resolution.orDefault("--watch", givenWatch, quick ? SHORTEST_WATCH : WATCH);
        if (server.database() != null && !faults.equals(List.of(Fault.BLACKHOLE))) {
            throw new BadInputException(
                    "pgduel never restarts your server or ends a session on it, so with --db the only fault is blackhole, which its proxy makes. Leave out --db for the others.");
        }
        if (server.database() != null && !allowWrites) {
            throw new BadInputException(
                    "The load writes to a table on your server, in a schema of its own that is dropped at the end. Give --allow-writes to permit that.");
        }
        if (rate < LEAST_RATE
                || rate > MOST_RATE
                || watch.compareTo(SHORTEST_WATCH) < 0
                || watch.compareTo(LONGEST_WATCH) > 0) {
            throw new BadInputException(
                    "Give --rate from " + LEAST_RATE + " to " + MOST_RATE + ", and --watch from 4s to 40m.");
        }
        if (watch.compareTo(WATCH) < 0) {
            resolution.warn(
                    new Warning(
                            Warning.Kind.SMOKE_TEST,
                            "The watch is shorter than the libraries' own time-outs, so a contender that did not recover, or a call that hung, might still have come back."));
        }
        Jdk jdk = contenders.client.jdk();
        List<DriverContender> all = jvm.applyTo(
                        contenders.lineup(USUAL, null, jdk, server, resolution), jdk, resolution)
                .drivers();
        if (!all.stream().allMatch(each -> each.hasDriver() && !each.label().contains("+"))) {
            throw new BadInputException(
                    "pgduel faults takes no contender without a driver, and no label with a +, which marks the advised options. Leave that out.");
        }
        return new FaultRun(
                all,
                faults,
                resolution.orDefault("--rounds", rounds, quick ? 1 : 3),
                rate,
                threads,
                watch,
                contenders.client.settings(Settings.SHIPPED, resolution),
                pool,
                contenders.seed(resolution),
                jdk,
                server,
                !quick);
    }
}
