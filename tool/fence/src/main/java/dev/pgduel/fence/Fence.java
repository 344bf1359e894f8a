package dev.pgduel.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** The methods that the rewritten socket classes call. {@link Hook} names them. */
public final class Fence {
    private static volatile @Nullable Rules rules;

    private Fence() {}

    static void enforce(Rules given) {
        rules = given;
    }

    /** Returns the port to use for a destination, or throws if that is not allowed. */
    public static int checkedPort(InetAddress host, int port) throws IOException {
        return requireNonNull(rules).port(host, port);
    }

    /**
     * Returns the address to use for a destination, or throws if that is not allowed. Anything but an Internet address
     * names a Unix socket. A datagram on a connected socket has none, and an unresolved one cannot be reached.
     */
    public static @Nullable Object checked(@Nullable Object destination) throws IOException {
        if (destination instanceof InetSocketAddress address) {
            int port =
                    address.isUnresolved() ? address.getPort() : checkedPort(address.getAddress(), address.getPort());
            return port == address.getPort() ? address : new InetSocketAddress(address.getAddress(), port);
        }
        if (destination == null) {
            return null;
        }
        throw requireNonNull(rules)
                .refusal(destination instanceof byte[] path ? new String(path, UTF_8) : destination.toString());
    }

    /** Notes that one of the JDK's sockets has been bound. */
    public static void bound(InetAddress host, int port) throws IOException {
        requireNonNull(rules).listensAt(new InetSocketAddress(host, port));
    }

    /** Notes that one of Netty's native sockets has been bound. Only the socket knows a port that the kernel chose. */
    public static void bound(SocketAddress asked, Object socket) throws IOException, ReflectiveOperationException {
        if (asked instanceof InetSocketAddress address
                && socket.getClass().getMethod("localAddress").invoke(socket) instanceof InetSocketAddress given) {
            bound(address.getAddress(), given.getPort());
        }
    }
}
