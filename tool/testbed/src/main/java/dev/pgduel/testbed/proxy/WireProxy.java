package dev.pgduel.testbed.proxy;

import dev.pgduel.api.Database;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.testbed.TestbedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Forwards loopback connections to a server. */
public final class WireProxy implements AutoCloseable {
    private static final int CONNECT_MILLIS = 5_000;
    /** A local server can answer between two messages that were sent together, which would look like a round trip. */
    private static final Duration WATCHED_REPLY_PAUSE = Duration.ofMillis(2);

    private static final ThreadFactory THREADS = Threads.factory("pgduel-proxy", false);

    private volatile Database target;
    private final Duration hold;
    private final @Nullable WireTap tap;
    private final boolean endsTls;
    private volatile ServerSocket listener;

    /** The open connections, each as its client's socket, with the server that it leads to. */
    private final Map<Socket, Database> clients = new ConcurrentHashMap<>();

    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Histogram heldMicros = new org.HdrHistogram.ConcurrentHistogram(3);
    private volatile CountDownLatch flowing = new CountDownLatch(0);

    /** A proxy that only forwards. */
    public WireProxy(Database target) {
        this(target, Duration.ZERO, null, false);
    }

    private WireProxy(Database target, Duration hold, @Nullable WireTap tap, boolean endsTls) {
        this.endsTls = endsTls;
        this.target = target;
        this.hold = hold;
        this.tap = tap;
        listener = listen(0);
    }

    private ServerSocket listen(int port) {
        try {
            ServerSocket opened = new ServerSocket(port, 1024, InetAddress.getLoopbackAddress());
            THREADS.newThread(() -> accept(opened)).start();
            return opened;
        } catch (IOException e) {
            throw new TestbedException("The proxy cannot listen on loopback: " + e.getMessage(), e);
        }
    }

    /** A proxy that holds every reply back. One delay on the way back costs half the wake-ups of one each way. */
    public static WireProxy delaying(Database target, Duration hold, boolean endsTls) {
        return new WireProxy(target, hold, null, endsTls);
    }

    /** A proxy that shows a tap what passes. Its clients speak in the clear, and it does any TLS to the server itself. */
    public static WireProxy watching(Database target, WireTap tap) {
        return new WireProxy(target, Duration.ZERO, tap, true);
    }

    /**
     * Returns the database as it is reached through this proxy. The certificate names the server, so its name is not
     * checked.
     */
    public Database database() {
        Database through = target.withAddress(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
        return endsTls
                ? through.withSsl(SslMode.DISABLE, null)
                : target.sslMode() == SslMode.VERIFY_FULL
                        ? through.withSsl(SslMode.VERIFY_CA, target.rootCertificate())
                        : through;
    }

    /** The median time that replies were really held since the last call, which grows when the cores are busy. */
    public Duration takeMedianHold() {
        Duration median = Duration.of(heldMicros.getValueAtPercentile(50), ChronoUnit.MICROS);
        heldMicros.reset();
        return median;
    }

    /** Holds every byte back, as a server that has stopped would, while connections stay open. */
    public synchronized void stall() {
        if (flowing.getCount() == 0) {
            flowing = new CountDownLatch(1);
        }
    }

    public synchronized void resume() {
        flowing.countDown();
    }

    /** Drops every open connection. */
    public void cut() {
        sockets.forEach(this::drop);
    }

    /** Swallows all that passes on the open connections from now on, as a firewall that has forgotten them would. */
    public void silence() {
        silenced.addAll(sockets);
    }

    /** Refuses new connections until {@link #pointAt}, as the address of a stopped server does. */
    public void refuse() {
        IOUtils.closeQuietly(listener);
    }

    /** Sends new connections to this server. Those that are open stay where they are. */
    public void pointAt(Database server) {
        target = server;
        if (listener.isClosed()) {
            listener = listen(listener.getLocalPort());
        }
    }

    /** The open connections that lead to the current server, and are not silenced. */
    public int liveConnections() {
        return (int) clients.entrySet().stream()
                .filter(each -> each.getValue().equals(target) && !silenced.contains(each.getKey()))
                .count();
    }

    private void accept(ServerSocket opened) {
        while (!opened.isClosed()) {
            try {
                Socket client = opened.accept();
                THREADS.newThread(() -> serve(client, target)).start();
            } catch (IOException e) {
                // The listener was closed.
            }
        }
    }

    private void serve(Socket client, Database upstream) {
        clients.put(client, upstream);
        Socket plain = new Socket();
        sockets.addAll(List.of(client, plain));
        Runnable dropBoth = () -> List.of(client, plain).forEach(this::drop);
        try {
            plain.connect(new InetSocketAddress(upstream.host(), upstream.port()), CONNECT_MILLIS);
            client.setTcpNoDelay(true);
            plain.setTcpNoDelay(true);
            Socket server = endsTls ? UpstreamTls.over(plain, upstream) : plain;
            WireTap.Conversation conversation = tap == null ? null : tap.follow();
            OutputStream toServer = server.getOutputStream();
            THREADS.newThread(() -> pump(client, toServer, true, conversation, dropBoth))
                    .start();
            OutputStream toClient = hold.isZero()
                    ? client.getOutputStream()
                    : new DelayLine(
                            client.getOutputStream(), hold, nanos -> heldMicros.recordValue(nanos / 1_000), THREADS);
            pump(server, toClient, false, conversation, dropBoth);
        } catch (IOException e) {
            dropBoth.run();
        }
    }

    private void pump(
            Socket from,
            OutputStream to,
            boolean toServer,
            WireTap.@Nullable Conversation conversation,
            Runnable dropBoth) {
        byte[] buffer = new byte[65_536];
        try (to) {
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                flowing.await();
                if (conversation != null) {
                    LockSupport.parkNanos(toServer ? 0 : WATCHED_REPLY_PAUSE.toNanos());
                    conversation.pass(toServer, buffer, count);
                }
                if (!silenced.contains(from)) {
                    to.write(buffer, 0, count);
                }
            }
            flowing.await();
        } catch (IOException | InterruptedException e) {
            // One side has gone, so the other is dropped below.
        } finally {
            dropBoth.run();
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        clients.remove(socket);
        silenced.remove(socket);
        IOUtils.closeQuietly(socket);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(listener);
        resume();
        cut();
    }
}
