package dev.pgduel.runner.http;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.Settings;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.link.StatusFile;
import dev.pgduel.harness.meter.ServerState;
import dev.pgduel.harness.workload.WorkloadFile;
import dev.pgduel.results.store.Json;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.ChildProcess;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.server.Access;
import dev.pgduel.testbed.ScratchFolder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An echo server in a JVM of its own, which ends when this program does. */
public final class EchoProcess implements AutoCloseable {
    private static final Duration START_DEADLINE = Duration.ofMinutes(5);
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(15);
    private static final int MANAGEMENT_MILLIS = 30_000;
    /**
     * The server to run. The access is null for the contender with no database, and the {@link WorkloadFile} is null
     * for the echo.
     */
    public record Launch(
            Jdk jdk,

            DriverContender contender,
            List<String> runJvmArguments,
            @Nullable Access access,
            Settings settings,
            @Nullable Integer pool,
            @Nullable Path workload) {}

    /** Where to listen. The management port is always on loopback. */
    public record Address(String host, int port, int managementPort) {}

    private final String label;
    private final Address address;
    private final ScratchFolder scratch = new ScratchFolder();
    private final StatusFile status = new StatusFile(scratch.path().resolve("status"));
    private final ChildProcess child;
    private volatile boolean stopping;

    public EchoProcess(Launch launch, Address address, Path log, Abort abort) throws IOException {
        DriverContender contender = launch.contender();
        ContenderSpec spec = contender.spec();
        this.label = contender.label();
        this.address = address;

        List<String> arguments = new ArrayList<>(contender.jvmArguments(launch.runJvmArguments()));
        arguments.addAll(List.of(
                "-Djava.io.tmpdir=" + log.getParent(),
                "-D" + Catalog.PROPERTY + "=" + Distribution.file("drivers"),
                "-jar",
                Distribution.file("echo-server.jar").toString(),
                "--server.address=" + address.host(),
                "--server.port=" + address.port(),
                "--management.server.port=" + address.managementPort(),
                "--pgduel.contender=" + new ContenderSpec(spec.name(), spec.name(), null, contender.options()),
                "--pgduel.settings=" + launch.settings(),
                "--pgduel.jars=" + contender.jars().stream().map(Path::toString).collect(joining(File.pathSeparator))));
        if (contender.hasDriver()) {
            arguments.add("--pgduel.driver=" + contender.driver());
        }
        Optional.ofNullable(launch.workload()).ifPresent(file -> arguments.add("--pgduel.workload=" + file));
        Optional.ofNullable(launch.pool()).ifPresent(pool -> arguments.add("--pgduel.pool=" + pool));
        Optional<Database> database = Optional.ofNullable(launch.access()).map(Access::database);
        Optional.ofNullable(launch.access())
                .ifPresent(access -> arguments.add("--pgduel.named-statements=" + access.namedStatements()));
        database.ifPresent(given -> arguments.add("--pgduel.db=" + given.url()));
        ProcessBuilder command = launch.jdk().command(arguments);
        database.ifPresent(given ->
                command.environment().put("PGPASSWORD", given.password().reveal()));
        command.environment().put(StatusFile.VARIABLE, status.path().toString());
        child = ChildProcess.logged("The server of " + label, command, log, abort);
    }

    public ServerState awaitReady() throws IOException {
        child.awaitReady(START_DEADLINE, "", () -> {
            Optional<String> refusal = status.get(StatusFile.Field.REFUSAL);
            if (refusal.isPresent()) {
                throw new BadInputException(label + ": " + refusal.get());
            }
            // A port that answers may be another server's, so only its own word counts.
            return status.get(StatusFile.Field.PORT).isPresent();
        });
        return state();
    }

    ServerState state() {
        return ask("", ServerState.class);
    }

    /** Pairs of a time and the replies that the server gave just after it. */
    long[] repliesSince(long epochMillis) {
        return ask("/" + epochMillis, long[].class);
    }

    private <T> T ask(String path, Class<T> type) {
        try {
            URLConnection request = URI.create(
                            "http://127.0.0.1:" + address.managementPort() + "/actuator/contender" + path)
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(MANAGEMENT_MILLIS);
            request.setReadTimeout(MANAGEMENT_MILLIS);
            request.setRequestProperty("Accept", "application/json");
            try (InputStream reply = request.getInputStream()) {
                return Json.MAPPER.readValue(reply, type);
            }
        } catch (IOException e) {
            throw new RunException(
                    "The server of " + label + " does not answer on its management port: " + e.getMessage(), e);
        }
    }

    long pid() {
        return child.pid();
    }

    /** Waits for as long as the server runs, and throws if it ends unasked. */
    public void awaitEnd() {
        // Ctrl-C reaches the server too, which then shuts down in good order by itself.
        int exitStatus = child.process().onExit().join().exitValue();
        if (!stopping && exitStatus != 130) {
            throw new RunException(child.lost());
        }
    }

    public void stopGracefully() {
        stopping = true;
        child.finish(() -> child.process().toHandle().destroy(), STOP_DEADLINE);
    }

    /** The writing calls that it committed, once it has ended. */
    public Optional<Long> writingCalls() throws IOException {
        return status.get(StatusFile.Field.WRITING_CALLS).map(Long::valueOf);
    }

    @Override
    public void close() {
        child.close();
        scratch.close();
    }
}
