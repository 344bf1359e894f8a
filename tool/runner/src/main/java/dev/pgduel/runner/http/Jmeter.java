package dev.pgduel.runner.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Point;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.ChildProcess;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The run's one JMeter, which lasts for all rounds so that its own start-up lands on no contender. */
final class Jmeter implements AutoCloseable {
    private static final String PREFIX = "pgduel:";
    /** Beyond a turn's length: more than the plan's own time-outs. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Abort abort;
    private final RemoteEngines remotes;

    private final Path jtl;
    private final ChildProcess child;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private boolean ready;

    Jmeter(Run run, Scenario scenario, RemoteEngines remotes) throws IOException {
        this.abort = run.abort();
        this.remotes = remotes;
        Path raw = run.folder().raw("jmeter");
        Path log = raw.resolve("engine.log");
        jtl = raw.resolve("turn.jtl");
        String home = Distribution.file("jmeter").toString();
        List<String> arguments = new ArrayList<>(List.of(
                // This collector does nothing in the background, so JMeter is idle when it waits.
                "-Xms1g",
                "-Xmx1g",
                "-XX:+UseParallelGC",
                "-XX:+AlwaysPreTouch",
                "-Djava.awt.headless=true",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                String.join(
                        File.pathSeparator,
                        Distribution.file("jmeter-engine.jar").toString(),
                        home + "/bin/ApacheJMeter.jar",
                        home + "/lib/*",
                        home + "/lib/ext/*")));
        arguments.addAll(scenario.jvmArguments(Cores.SHARED));
        arguments.addAll(remotes.jvmArguments());
        arguments.addAll(List.of(
                "dev.pgduel.jmeter.Engine",
                home,
                Distribution.file("plans/echo.jmx").toString()));
        arguments.addAll(remotes.addresses());
        ProcessBuilder command = scenario.jdk()
                .command(arguments)
                .directory(remotes.workingFolder().orElse(raw).toFile())
                .redirectError(log.toFile());
        Optional.ofNullable(System.getenv(RemoteEngines.PASSWORD))
                .ifPresent(password -> command.environment().put(RemoteEngines.PASSWORD, password));
        child = new ChildProcess(command, ChildProcess.withLog("JMeter", log), abort);
        Threads.factory("pgduel-jmeter", false).newThread(this::listen).start();
    }

    private void listen() {
        try {
            child.process()
                    .inputReader(UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(PREFIX))
                    .forEach(line -> answers.add(line.substring(PREFIX.length())));
        } catch (UncheckedIOException e) {
            // JMeter has ended, which the abort reports.
        }
    }

    /** How far the clocks of the engines may be from this machine's. */
    Duration clockMargin() {
        return remotes.addresses().isEmpty() ? Duration.ZERO : Duration.ofMillis(500);
    }

    void awaitReady() {
        if (!ready) {
            awaitAnswer("ready", PATIENCE);
            ready = true;
        }
    }

    /** Starts the plan on a timetable. */
    void start(Timetable timetable, Point point) throws IOException {
        Files.deleteIfExists(jtl);
        Map<String, String> properties = timetable.properties();
        properties.put("threads", String.valueOf(point.threads()));
        properties.put(
                "duration", Long.toString((timetable.last().endMillis() - System.currentTimeMillis()) / 1_000 + 1));
        properties.put("jtl", jtl.toString());
        Optional.ofNullable(point.rate()).ifPresent(rate -> properties.put("rate", rate.toString()));
        Writer orders = child.process().outputWriter(UTF_8);
        orders.write(properties.entrySet().stream()
                .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
                .collect(joining("&", "", "\n")));
        orders.flush();
    }

    /** Waits for the plan to end, and returns its JTL, which the next run replaces. */
    Path await(Timetable timetable) {
        awaitAnswer("done", PATIENCE.plusMillis(timetable.last().endMillis() - System.currentTimeMillis()));
        return jtl;
    }

    /** JMeter's CPU time so far. That of remote engines cannot be read. */
    Optional<ProcessProbe.CpuTimes> cpuTimes() {
        return remotes.addresses().isEmpty()
                ? Optional.of(ProcessProbe.cpuTimes(Stream.of(child.process().toHandle())))
                : Optional.empty();
    }

    private void awaitAnswer(String expected, Duration deadline) {
        try {
            for (long waited = 0; waited < deadline.toSeconds(); waited++) {
                String answer = answers.poll(1, TimeUnit.SECONDS);
                if (expected.equals(answer)) {
                    return;
                }
                abort.check();
                if (answer != null) {
                    throw new RunException("JMeter could not run the plan: " + answer
                            + (remotes.addresses().isEmpty()
                                    ? ""
                                    : " Check that every engine is JMeter 5.6, is idle, and has the same keystore."));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw child.failure("gave no answer within " + Durations.format(deadline), null);
    }

    @Override
    public void close() {
        child.close();
        FileUtils.deleteQuietly(jtl.toFile());
    }

    long pid() {
        return child.pid();
    }
}
