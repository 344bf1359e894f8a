package dev.pgduel.testbed.proxy;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import dev.pgduel.api.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.io.InputStream;
import java.util.List;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.util.Set;
import java.net.Socket;
import dev.pgduel.testbed.TestbedException;
import java.util.concurrent.ThreadFactory;
import dev.pgduel.api.adapter.Threads;
import org.apache.commons.io.IOUtils;

/** Forwards loopback connections to a server. */
public final class WireProxy implements AutoCloseable {
    private static final int CONNECT_MILLIS = 5_000;
    private static final ThreadFactory THREADS = Threads.factory("pgduel-proxy", false);

    private final Database target;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile CountDownLatch flowing = new CountDownLatch(0);

    public WireProxy(Database target) {
        this.target = target;
        try {
            listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new TestbedException("The proxy cannot listen on loopback: " + e.getMessage(), e);
        }
        THREADS.newThread(this::accept).start();
    }

    /** The same database, reached through this proxy. */
    public Database database() {
        return target.withAddress(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    /** Holds every byte back, as a server that has stopped would, while connections stay open. */
    public void stall() {
        flowing = new CountDownLatch(1);
    }

    public void resume() {
        flowing.countDown();
    }

    /** Drops every open connection. */
    public void cut() {
        sockets.forEach(this::drop);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                connect(listener.accept());
            } catch (IOException e) {
                // The listener was closed, or this one client has been dropped.
            }
        }
    }

    private void connect(Socket client) throws IOException {
        Socket server = new Socket();
        sockets.addAll(List.of(client, server));
        try {
            server.connect(new InetSocketAddress(target.host(), target.port()), CONNECT_MILLIS);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
        } catch (IOException e) {
            drop(client);
            drop(server);
            throw e;
        }
        THREADS.newThread(() -> pump(client, server)).start();
        THREADS.newThread(() -> pump(server, client)).start();
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[65_536];
        try {
            InputStream in = from.getInputStream();
            OutputStream out = to.getOutputStream();
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                flowing.await();
                out.write(buffer, 0, count);
            }
            flowing.await();
        } catch (IOException | InterruptedException e) {
            // One side has gone, so the other is dropped below.
        } finally {
            drop(from);
            drop(to);
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        IOUtils.closeQuietly(socket);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(listener);
        resume();
        cut();
    }
}
