package dev.pgduel.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.run.Point;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.api.internal.meter.ServerState;
import dev.pgduel.cli.http.EchoProcess;
import dev.pgduel.cli.run.Abort;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.scenario.Converters;
import dev.pgduel.cli.scenario.Jdk;
import dev.pgduel.cli.scenario.JdkOption;
import dev.pgduel.cli.scenario.ServerChoice;
import dev.pgduel.cli.scenario.ServerOptions;
import dev.pgduel.cli.server.Access;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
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
            converter = Converters.ToContender.class,
            description =
                    "A built-in contender, or none for no database. It also takes stack=webflux or stack=mvc. Default: vertx.")
    private Contender contender = Contender.parse("vertx");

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

    @Option(names = "--settings", paramLabel = "equal|shipped|tuned", description = "Default: equal.")
    private Settings settings = Settings.EQUAL;

    @Option(
            names = "--pool",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Connections in the pool. Default: 10.")
    private @Nullable Integer pool;

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Mixin
    private final JdkOption jdkOption = new JdkOption();

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        if (!isFree(bind, port)) {
            throw new BadInputException("Cannot listen on " + bind + ":" + port
                    + ". Stop what is using it, or give another --port or --bind.");
        }
        int management =
                requireNonNullElse(managementPort, isFree("127.0.0.1", port + 1) ? port + 1 : Programs.freePort());
        Libraries libraries = Libraries.of(contender, Home.catalog());
        Jdk jdk = jdkOption.jdk();
        ServerChoice choice =
                serverOptions.resolve(warning -> spec.commandLine().getErr().println("Warning: " + warning.message()));
        Access given = choice.database() == null ? null : Access.inspect(choice.database(), settings);
        int connections = libraries.connections(List.of(Point.NONE.withPool(pool)));
        Path scratch = Files.createTempDirectory("pgduel-serve-");
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        try (PrivateServer own = given != null || libraries.jars().isEmpty()
                        ? null
                        : choice.start(connections).withoutExitHook();
                Abort abort = Abort.manual();
                EchoProcess server = new EchoProcess(
                        new EchoProcess.Launch(
                                jdk, libraries, own != null ? Access.direct(own.database()) : given, settings, pool),
                        new EchoProcess.Address(bind, port, management),
                        scratch.resolve("server.log"),
                        abort)) {
            // The echo server finishes its requests first, and only then does its database go.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.stopGracefully();
                stopped.completeOnTimeout(false, 10, TimeUnit.SECONDS).join();
            }));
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
            return ExitStatus.DONE;
        } finally {
            FileUtils.deleteQuietly(scratch.toFile());
            stopped.complete(true);
        }
    }

    /** The short form works in a checkout with JMeter installed, and the distribution's own files work anywhere. */
    private static String loadCommand() {
        String plan = "plans/echo.jmx";
        return (Programs.onPath("jmeter").isPresent()
                        ? "jmeter"
                        : Shell.quoted(Home.file("bin/jmeter").toString())) + " -n -t "
                + (Files.exists(Path.of(plan))
                        ? plan
                        : Shell.quoted(Home.file(plan).toString()));
    }

    private static boolean isFree(String address, int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getByName(address))) {
            return socket.getLocalPort() == port;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }
}
