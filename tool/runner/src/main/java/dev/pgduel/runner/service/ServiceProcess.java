package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.fence.Address;
import dev.pgduel.runner.process.ChildProcess;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.JvmArguments;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.ServiceContender;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** One JVM of the user's jar, behind its fence. */
final class ServiceProcess implements AutoCloseable {
    private static final Duration START_DEADLINE = Duration.ofMinutes(3);

    private final String name;

    private final Run run;
    private final ScratchFolder scratch = new ScratchFolder();
    private final ServiceLog log;
    private final ServiceFence fence;
    private final ServiceSettings settings;
    private final AtomicBoolean logWasShown = new AtomicBoolean();
    private final Path classes = scratch.path().resolve("classes.log");
    private final int port;
    private final ChildProcess child;
    private final Process undertaker;

    /**
     * How to start it.
     *
     * @param arguments those that the run adds to the JVM's, which the contender's own overrule
     * @param allowed what it may reach besides its database
     * @param secrets the texts to mask in its log, to which more may be added
     */
    record Launch(
            Jdk jdk,
            ServiceContender contender,
            ServiceDatabase database,
            JarSettings settings,
            int port,
            List<String> arguments,
            List<Address> allowed,
            Collection<String> secrets) {}

    ServiceProcess(Launch launch, Run run) throws IOException {
        ServiceContender contender = launch.contender;
        this.name = contender.isControl() ? "control, the second copy of the baseline," : contender.label();

        this.port = launch.port;
        this.run = run;
        log = new ServiceLog(scratch.path().resolve("service.log"), launch.secrets);
        fence = new ServiceFence(scratch.path(), launch.database, launch.allowed);
        settings = new ServiceSettings(
                ServiceAddresses.of(port, fence.database(), launch.database.application(), launch.settings));
        List<String> arguments = new ArrayList<>(List.of(fence.argument()));

        arguments.add("-Xlog:class+load:file=\"" + classes + "\":none:filecount=0");
        // A JVM that limps on after that would show only as time-outs.
        arguments.add("-XX:+ExitOnOutOfMemoryError");
        arguments.add("-Djava.rmi.server.hostname=127.0.0.1");
        arguments.add("-Dhikaricp.configurationFile="
                + Files.writeString(scratch.path().resolve("hikari.properties"), "registerMbeans=true"));
        arguments.addAll(contender.jvmArguments(launch.arguments));
        contender.properties().forEach((name, value) -> arguments.add("-D" + name + "=" + value));
        arguments.addAll(contender.startArguments());
        // A file keeps secret properties out of the list of processes.
        Path file = Files.writeString(
                scratch.path().resolve("arguments"), JvmArguments.asFile(settings.applyTo(arguments)));
        ProcessBuilder command = launch.jdk.serviceCommand(List.of("@" + file));
        settings.applyTo(command.environment());
        child = new ChildProcess(
                command.redirectErrorStream(true).redirectOutput(log.file().toFile()), this::failure, run.abort());
        // Its input ends when pgduel does, even by SIGKILL.
        undertaker = new ProcessBuilder("sh", "-c", "read unused; kill -9 " + child.pid()).start();
    }

    /** Waits until it accepts a connection, and returns the time since its start. */
    Duration awaitPort() throws IOException {
        Duration startUp = child.awaitReady(START_DEADLINE, ". It must listen on the port in the variable PORT", () -> {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 1_000);
                return true;
            } catch (IOException e) {
                return false;
            }
        });
        if (!fence.encloses(port)) {
            throw child.failure(
                    "got no request, because its port is held by a child process, a native library or another program, which pgduel cannot keep from other servers."
                            + " Give a jar that listens in its own JVM",
                    null);
        }
        return startUp;
    }

    /** The names of the user's settings that were given the run's own port, database or login. */
    Set<String> replacedSettings() {
        return settings.replaced();
    }

    /** The addresses that the fence has refused so far. */
    List<String> refused() {
        return fence.refused();
    }

    /** Returns the source of each class that the JVM has loaded so far, by the class's name. */
    Map<String, String> loadedClasses() throws IOException {
        return new String(Files.readAllBytes(classes), UTF_8)
                .lines()
                .map(line -> line.split(" source: ", 2))
                .filter(parts -> parts.length == 2)
                .collect(toMap(parts -> parts[0], parts -> parts[1], (first, later) -> first));
    }

    /** Shows the end of the service's log, and returns a message about it that holds nothing from that log. */
    String failure(String what) {
        if (!logWasShown.getAndSet(true)) {
            List<String> end = log.end();
            run.say("The log of " + name
                    + (end.isEmpty() ? " is empty." : " ends as follows, without its stack frames:"));
            end.forEach(line -> run.say("  " + line));
            if (!refused().isEmpty()) {
                run.say(ServiceFence.refusal(refused()));
            }
        }
        boolean outOfHeap =
                log.end().stream().anyMatch(line -> line.contains("Terminating due to java.lang.OutOfMemoryError"));
        return "The service " + name + " "
                + (outOfHeap
                        ? "ran out of heap. Give it more, as in --jvm-arg -Xmx2g, or have it hold fewer rows at once"
                        : what)
                + ".";
    }

    String name() {
        return name;
    }

    int port() {
        return port;
    }

    long pid() {
        return child.pid();
    }

    @Override
    public void close() {
        child.release();
        undertaker.toHandle().destroyForcibly();
        child.close();
        scratch.close();
    }
}
