package dev.pgduel.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.Settings;
import dev.pgduel.cli.options.ClientOptions;
import dev.pgduel.cli.options.Converters;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.cli.options.WorkloadOptions;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.meter.ServerState;
import dev.pgduel.harness.workload.WorkloadFile;
import dev.pgduel.runner.http.EchoProcess;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.Shell;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.server.Access;
import dev.pgduel.runner.server.Postgres;
import dev.pgduel.runner.server.PreparedWorkload;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ScratchFolder;
import dev.pgduel.workload.BuiltInWorkload;
import dev.pgduel.workload.SqlWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code pgduel serve}. */
@Command(
        name = "serve",
        description = "Runs the echo server with one contender, until Ctrl-C.",
        footer = "%nExample: pgduel serve --contender pgjdbc,stack=mvc")
final class ServeCommand implements Callable<Integer> {
    @Option(
            names = "--contender",
            paramLabel = "NAME[,OPTION=VALUE...]",
            description =
                    "A built-in contender, or none for no database. It also takes stack=webflux or stack=mvc. Default: vertx.")
    private ContenderSpec contender = ContenderSpec.parse("vertx");

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8080.")
    private int port = 8080;

    @Option(
            names = "--management-port",
            paramLabel = "PORT",
            description = "For health and metrics. Default: the next port, if that is free.")
    private @Nullable Integer managementPort;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to serve the echo on. Default: 127.0.0.1.")
    private String bind = "127.0.0.1";

    @Mixin
    private final ClientOptions client = new ClientOptions();

    @Option(names = "--pool", paramLabel = "N", converter = Converters.Count.class, description = "Default: 10.")
    private @Nullable Integer pool;

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Mixin
    private final WorkloadOptions workloadOptions = new WorkloadOptions();

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        if (!Ports.isFree(bind, port)) {
            throw new BadInputException("Cannot listen on " + bind + ":" + port
                    + ". Stop what is using it, or give another --port or --bind.");
        }
        int management =
                requireNonNullElse(managementPort, Ports.isFree("127.0.0.1", port + 1) ? port + 1 : Ports.free());

        Jdk jdk = client.jdk();
        Resolution resolution = new Resolution(spec);
        ServerChoice choice = serverOptions.resolve(resolution);
        resolution.warnings().forEach(warning -> spec.commandLine().getErr().println("Warning: " + warning.message()));
        Settings settings = client.settings(Settings.EQUAL, resolution);
        DriverContender served = DriverContender.of(contender, choice);
        SqlWorkload workload = workloadOptions.resolve(resolution);
        PreparedWorkload.refuseLiftedGuard(served, workload.writePolicy(choice.database() == null));
        long seed = new SecureRandom().nextLong();
        ScratchFolder scratch = new ScratchFolder();
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        try (Postgres postgres = served.hasDriver() ? Postgres.open(choice, settings, served.connections(pool)) : null;
                PreparedWorkload prepared = postgres == null
                        ? null
                        : new PreparedWorkload(
                                workload,
                                postgres,
                                null,
                                seed,
                                spec.commandLine().getErr()::println);
                Abort abort = new Abort();
                EchoProcess server = new EchoProcess(
                        new EchoProcess.Launch(
                                jdk,
                                served,
                                List.of(),
                                prepared == null ? null : checkedAccess(requireNonNull(postgres), prepared, served),
                                settings,
                                pool,
                                prepared == null || workload.is(BuiltInWorkload.ECHO)
                                        ? null
                                        : WorkloadFile.write(
                                                scratch.path().resolve("workload"), prepared.spec(), seed)),
                        new EchoProcess.Address(bind, port, management),
                        scratch.path().resolve("server.log"),
                        abort)) {
            // The echo server finishes its requests first, and only then does its database go.
            Optional.ofNullable(postgres).map(Postgres::own).ifPresent(PrivateServer::withoutExitHook);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.stopGracefully();
                stopped.completeOnTimeout(false, 10, TimeUnit.SECONDS).join();
            }));
            Optional.ofNullable(prepared)
                    .ifPresent(ready -> ready.warnings()
                            .forEach(warning -> spec.commandLine().getErr().println(warning.message())));
            ServerState state = server.awaitReady();
            spec.commandLine()
                    .getOut()
                    .printf(
                            Locale.ROOT,
                            "Serving %s on %s at http://%s:%d/{val}%nHealth and metrics: http://127.0.0.1:%d/actuator/health and /actuator/prometheus%n"
                                    + "Load it with: %s%s%nCtrl-C stops it.%n",
                            state.contender(),
                            state.stack(),
                            bind,
                            port,
                            management,
                            loadCommand(),
                            port == 8080 ? "" : " -Jport=" + port)
                    .flush();
            server.awaitEnd();
            Database users = choice.database();
            if (users != null && workload.writePolicy(false).permitsWrites()) {
                server.writingCalls()
                        .ifPresent(calls -> spec.commandLine().getErr().println(Run.written(calls, users.address())));
            }
            return ExitStatus.DONE;
        } finally {
            scratch.close();
            stopped.complete(true);
        }
    }

    /** Returns the contender's way to the server, once the SQL in its options has passed the workload's checks. */
    private static Access checkedAccess(Postgres postgres, PreparedWorkload prepared, DriverContender served) {
        prepared.refuseOptionsWithEffects(served);
        return prepared.guarded(postgres.access());
    }

    /** The short form works in a checkout with JMeter installed, and the distribution's own files work anywhere. */
    private static String loadCommand() {
        String plan = "plans/echo.jmx";
        return (Programs.onPath("jmeter").isPresent()
                        ? "jmeter"
                        : Shell.quoted(Distribution.file("bin/jmeter").toString()))
                + " -n -t "
                + (Files.exists(Path.of(plan))
                        ? plan
                        : Shell.quoted(Distribution.file(plan).toString()));
    }
}
