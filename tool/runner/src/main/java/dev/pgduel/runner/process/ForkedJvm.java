package dev.pgduel.runner.process;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Password;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.harness.link.Link;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A JVM that takes orders, and the link to it. */
public final class ForkedJvm implements AutoCloseable {
    private static final Duration START_DEADLINE = Duration.ofMinutes(2);
    private static final int ACCEPT_MILLIS = 500;
    private static final Duration END_DEADLINE = Duration.ofSeconds(20);
    private static final Duration PING_INTERVAL = Duration.ofSeconds(2);
    private static final Duration PING_DEADLINE = Duration.ofSeconds(8);

    private final String label;

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final String token = UUID.randomUUID().toString();
    private final ChildProcess child;
    private volatile @Nullable Link link;

    /** Starts the command in the log's folder. */
    public ForkedJvm(String label, ProcessBuilder command, Password password, Path log, Abort abort)
            throws IOException {
        this.label = label;

        command.environment().put(Link.VARIABLE, listener.getLocalPort() + ":" + token);
        command.environment().put("PGPASSWORD", password.reveal());
        child = ChildProcess.logged("The fork of " + label, command, log, abort);
    }

    /** Starts a main class of the harness. */
    public static ForkedJvm of(
            String label, Jdk jdk, List<String> jvmArguments, Class<?> main, Password password, Path log, Abort abort)
            throws IOException {
        return new ForkedJvm(label, command(jdk, jvmArguments, main), password, log, abort);
    }

    public static ProcessBuilder command(Jdk jdk, List<String> jvmArguments, Class<?> main) {
        List<String> arguments = new ArrayList<>(jvmArguments);
        arguments.addAll(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                Distribution.file("benchmarks.jar").toString(),
                main.getName()));
        return jdk.command(arguments);
    }

    /** The port on which it is to call in. */
    public int port() {
        return listener.getLocalPort();
    }

    /** Waits for the fork to call in. */
    public void connect() throws IOException {
        listener.setSoTimeout(ACCEPT_MILLIS);
        child.awaitReady(START_DEADLINE, "", () -> {
            try {
                link = Link.accept(listener, token);
                return true;
            } catch (SocketTimeoutException e) {
                return false;
            }
        });
        listener.close();
    }

    public void tell(Order order) {
        try {
            requireNonNull(link).send(order);
        } catch (IOException e) {
            throw new RunException(child.lost(), e);
        }
    }

    public <T extends Reply> T ask(Order order, Class<T> type, Duration deadline) {
        tell(order);
        try {
            Reply reply = receive(deadline);
            if (reply instanceof Reply.Failed failed) {
                child.release();
                String message = label + ": " + failed.message();
                throw failed.badInput() ? new BadInputException(message) : new RunException(message);
            }
            return type.cast(reply);
        } catch (SocketTimeoutException e) {
            throw child.failure("gave no answer within " + Durations.format(deadline), e);
        } catch (IOException e) {
            throw new RunException(child.lost(), e);
        }
    }

    /** A fork may work for long on an order, but it answers a ping at once. One that does not is frozen. */
    private Reply receive(Duration deadline) throws IOException {
        Link open = requireNonNull(link);
        for (long end = System.nanoTime() + deadline.toNanos(); System.nanoTime() < end; ) {
            if (!open.await(PING_INTERVAL)) {
                open.send(new Order.Ping());
                if (!open.await(PING_DEADLINE)) {
                    throw child.failure(
                            "is frozen: it showed no sign of life for " + Durations.format(PING_DEADLINE), null);
                }
            }
            Reply reply = open.receive(Reply.class, PING_DEADLINE);
            if (!(reply instanceof Reply.Pong)) {
                return reply;
            }
        }
        throw new SocketTimeoutException();
    }

    /** Lets it close its clients, write any result of its own and end. */
    public void finish() {
        child.finish(() -> tell(new Order.Proceed()), END_DEADLINE);
    }

    @Override
    public void close() {
        child.close();
        IOUtils.closeQuietly(link, listener);
    }
}
