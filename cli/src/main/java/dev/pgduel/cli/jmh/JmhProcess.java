package dev.pgduel.cli.jmh;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Durations;
import dev.pgduel.api.Password;
import dev.pgduel.api.catalog.Contender;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.run.Abort;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.run.RunException;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.jmh.TurnBenchmark;
import dev.pgduel.jmh.link.Link;
import dev.pgduel.jmh.link.Order;
import dev.pgduel.jmh.link.Reply;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** JMH's own runner with one fork under it, and the link to that fork. */
final class JmhProcess implements AutoCloseable {
    private static final Duration START_DEADLINE = Duration.ofMinutes(2);
    private static final Duration END_DEADLINE = Duration.ofSeconds(20);

    private final String label;
    private final Abort abort;
    private final Path log;
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final String token = UUID.randomUUID().toString();
    private final Process runner;
    private volatile @Nullable Link link;

    JmhProcess(Rig.Stage stage, Contender contender, Password password, int round, int turns) throws IOException {
        label = contender.label();
        abort = stage.abort();
        Scenario scenario = stage.scenario();
        Path raw = stage.folder().raw("round-" + round);
        String name = Libraries.fileName(contender, scenario);
        log = raw.resolve(name + ".log");
        ProcessBuilder command = scenario.jdk()
                .command(List.of(
                        // The runner only waits, so it is kept small.
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djmh.ignoreLock=true",
                        "-Djmh.blackhole.autoDetect=false",
                        "-Djava.io.tmpdir=" + raw,
                        "-cp",
                        Home.file("benchmarks.jar").toString(),
                        "org.openjdk.jmh.Main",
                        TurnBenchmark.class.getSimpleName(),
                        "-i",
                        Integer.toString(turns),
                        "-foe",
                        "true",
                        "-rf",
                        "json",
                        "-rff",
                        name + ".json",
                        "-jvmArgs",
                        String.join(" ", scenario.jvmArguments())));
        command.environment().put(Link.VARIABLE, listener.getLocalPort() + ":" + token);
        command.environment().put("PGPASSWORD", password.reveal());
        runner = abort.start(
                command.directory(raw.toFile()).redirectErrorStream(true).redirectOutput(log.toFile()), this::lost);
    }

    /** Waits for the fork to call in. */
    void connect() throws IOException {
        listener.setSoTimeout(500);
        long deadline = System.nanoTime() + START_DEADLINE.toNanos();
        while (link == null) {
            try {
                link = Link.accept(listener, token);
            } catch (SocketTimeoutException e) {
                abort.check();
                if (System.nanoTime() > deadline) {
                    throw new RunException(
                            "The fork of " + label + " did not start within " + Durations.format(START_DEADLINE)
                                    + ". See " + log,
                            e);
                }
            }
        }
        listener.close();
    }

    void tell(Order order) {
        try {
            requireNonNull(link).send(order);
        } catch (IOException e) {
            throw new RunException(lost(), e);
        }
    }

    <T extends Reply> T ask(Order order, Class<T> type, Duration deadline) {
        tell(order);
        try {
            Reply reply = requireNonNull(link).receive(Reply.class, deadline);
            if (reply instanceof Reply.Failed failed) {
                abort.release(runner);
                String message = label + ": " + failed.message();
                throw failed.badInput() ? new BadInputException(message) : new RunException(message);
            }
            return type.cast(reply);
        } catch (SocketTimeoutException e) {
            throw new RunException(
                    "The fork of " + label + " gave no answer within " + Durations.format(deadline) + ". See " + log,
                    e);
        } catch (IOException e) {
            throw new RunException(lost(), e);
        }
    }

    /** Lets JMH write its own result and end. */
    void finish() {
        abort.release(runner);
        tell(new Order.Proceed());
        Programs.awaitExit(runner.toHandle(), END_DEADLINE);
    }

    private String lost() {
        return "The fork of " + label + " crashed or was killed. Its log is " + log + ", and ends:\n"
                + Programs.tail(log);
    }

    @Override
    public void close() {
        abort.release(runner);
        Programs.kill(runner.toHandle());
        IOUtils.closeQuietly(link, listener);
    }
}
