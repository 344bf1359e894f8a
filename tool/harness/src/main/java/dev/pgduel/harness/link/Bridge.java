package dev.pgduel.harness.link;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.adapter.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ThreadFactory;

/** Carries loopback connections out of a network namespace, through Unix sockets, which belong to no namespace. */
public final class Bridge {
    /** The variable that gives a fork the port of its database, a colon, and the folder of the sockets. */
    public static final String VARIABLE = "PGDUEL_BRIDGE";

    public static final String LINK = "link";
    public static final String DATABASE = "database";

    private static final ThreadFactory THREADS = Threads.factory("pgduel-bridge", false);

    private Bridge() {}

    /** The fork's end. Inside a namespace, it makes pgduel and the database appear at their own ports. */
    public static void enter() throws IOException {
        String given = System.getenv(VARIABLE);
        if (given != null) {
            String[] portAndFolder = given.split(":", 2);
            String linkPort = requireNonNull(System.getenv(Link.VARIABLE)).split(":", 2)[0];
            for (Map.Entry<String, String> way :
                    Map.of(LINK, linkPort, DATABASE, portAndFolder[0]).entrySet()) {
                forward(
                        ServerSocketChannel.open().bind(loopback(Integer.parseInt(way.getValue())), 1_024),
                        UnixDomainSocketAddress.of(Path.of(portAndFolder[1], way.getKey())));
            }
        }
    }

    public static SocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** Passes every connection on, until the listener is closed. */
    public static void forward(ServerSocketChannel listener, SocketAddress target) {
        THREADS.newThread(() -> {
                    while (listener.isOpen()) {
                        try {
                            SocketChannel client = listener.accept();
                            THREADS.newThread(() -> serve(client, target)).start();
                        } catch (IOException e) {
                            // The listener was closed.
                        }
                    }
                })
                .start();
    }

    private static void serve(SocketChannel client, SocketAddress target) {
        try (client;
                SocketChannel server = SocketChannel.open(target)) {
            (target instanceof InetSocketAddress ? server : client).setOption(StandardSocketOptions.TCP_NODELAY, true);
            THREADS.newThread(() -> copy(client, server)).start();
            copy(server, client);
        } catch (IOException e) {
            // The other side has gone, so this one is closed too.
        }
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(16_384);
        try (to) {
            while (from.read(buffer.clear()) >= 0) {
                to.write(buffer.flip());
            }
        } catch (IOException e) {
            // The same.
        }
    }
}
