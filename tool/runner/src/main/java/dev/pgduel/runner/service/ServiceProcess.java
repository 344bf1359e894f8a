package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.ChildProcess;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.JvmArguments;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.ServiceJar;
import dev.pgduel.runner.server.ServiceDatabase;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One JVM of the user's jar. Its log may hold what was sent to it, so that is not stored. */
final class ServiceProcess implements AutoCloseable {
    private static final Duration START_DEADLINE = Duration.ofMinutes(3);

    private final String label;

    private final List<String> secrets;
    private final ScratchFolder scratch = new ScratchFolder();
    private final Path log = scratch.path().resolve("service.log");
    private final Path classes = scratch.path().resolve("classes.log");
    private final int port;
    private final ChildProcess child;
    private final Process undertaker;

    /**
     * How to start it.
     *
     * @param arguments of the JVM, which the contender's own overrule
     * @param secrets the texts that no message may hold
     */
    record Launch(
            Jdk jdk,
            Contender contender,
            ServiceDatabase database,
            int port,
            List<String> arguments,
            List<String> secrets) {}

    ServiceProcess(Launch launch, Abort abort) throws IOException {
        Contender contender = launch.contender;
        this.label = contender.label();

        this.port = launch.port;
        this.secrets = launch.secrets;
        List<String> arguments = new ArrayList<>(launch.arguments);
        arguments.add("-Xlog:class+load:file=\"" + classes + "\":none:filecount=0");
        arguments.add("-Djava.rmi.server.hostname=127.0.0.1");
        arguments.add("-Dhikaricp.configurationFile="
                + Files.writeString(scratch.path().resolve("hikari.properties"), "registerMbeans=true"));
        arguments.addAll(contender.jvmArguments());
        ServiceJar.properties(contender).forEach((name, value) -> arguments.add("-D" + name + "=" + value));
        arguments.addAll(ServiceJar.startArguments(contender));
        // A file keeps secret properties out of the list of processes.
        Path file = Files.writeString(scratch.path().resolve("arguments"), JvmArguments.asFile(arguments));
        ProcessBuilder command = launch.jdk.command(List.of("@" + file));
        Environment.set(command.environment(), port, launch.database.address(), launch.database.application());
        child = new ChildProcess(command.redirectErrorStream(true).redirectOutput(log.toFile()), this::withLog, abort);
        // Its input ends when pgduel does, even by SIGKILL.
        undertaker = new ProcessBuilder("sh", "-c", "read unused; kill -9 " + child.pid()).start();
    }

    /** Waits until it accepts a connection, and returns the time since its start. */
    Duration awaitPort() throws IOException {
        return child.awaitReady(START_DEADLINE, ". It must listen on the port in the variable PORT", () -> {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 1_000);
                return true;
            } catch (IOException e) {
                return false;
            }
        });
    }

    /** Returns the source of each class that the JVM has loaded so far, by the class's name. */
    Map<String, String> loadedClasses() throws IOException {
        return new String(Files.readAllBytes(classes), UTF_8)
                .lines()
                .map(line -> line.split(" source: ", 2))
                .filter(parts -> parts.length == 2)
                .collect(toMap(parts -> parts[0], parts -> parts[1], (first, later) -> first));
    }

    /** A message about the service, with the end of its log. */
    String withLog(String what) {
        String text;
        try {
            // A failure's cause stands in the lines between those of its stack trace.
            text = new String(Files.readAllBytes(log), UTF_8)
                    .replaceAll("(?m)^\\s+(at \\S+\\(.*|\\.\\.\\. \\d+ .*)\\R", "");
        } catch (IOException e) {
            text = "";
        }
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        String end = String.join("\n", lines.subList(Math.max(0, lines.size() - 15), lines.size()));
        for (String secret : secrets) {
            end = end.replace(secret, Passwords.STARS);
        }
        return "The service " + label + " " + what + ". "
                + (end.isEmpty()
                        ? "Its log is empty."
                        : "Its log ends:\n"
                                + Passwords.hide(end)
                                        .replaceAll("(?m)^(.{300}).+", "$1...")
                                        .indent(2)
                                        .stripTrailing());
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
