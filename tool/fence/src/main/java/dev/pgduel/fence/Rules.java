package dev.pgduel.fence;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides where this JVM may connect, and reports each address that it refuses. */
final class Rules {
    /** A service that scans a range of addresses must not fill the disk or the screen. */
    private static final int MOST_REPORTED = 100;

    private final FenceFolder folder;
    private final List<Address> allowed;
    private final List<Address> aliased;
    private final Set<InetSocketAddress> listening = ConcurrentHashMap.newKeySet();
    private final Set<String> refused = ConcurrentHashMap.newKeySet();

    Rules(FenceFolder folder) throws IOException {
        this.folder = folder;
        allowed = folder.addresses(FenceFolder.Entry.ALLOWED);
        aliased = folder.addresses(FenceFolder.Entry.ALIASED);
    }

    /** Returns the port to connect to, or throws if the address is not allowed. */
    int port(InetAddress host, int port) throws IOException {
        for (Address database : aliased) {
            if (port == FenceFolder.DATABASE_ALIAS_PORT && database.hasHost(host)) {
                return database.port();
            }
        }
        for (Address address : allowed) {
            if (address.port() == port && address.hasHost(host)) {
                return port;
            }
        }
        if (isOwn(host, port)) {
            return port;
        }
        throw refusal(Address.of(host, port).toString());
    }

    void listensAt(InetSocketAddress address) throws IOException {
        if (listening.add(address)) {
            folder.add(FenceFolder.Entry.BOUND, address.getPort());
        }
    }

    private boolean isOwn(InetAddress host, int port) throws SocketException {
        for (InetSocketAddress own : listening) {
            if (own.getPort() == port
                    && (own.getAddress().equals(host) || (own.getAddress().isAnyLocalAddress() && isLocal(host)))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLocal(InetAddress host) throws SocketException {
        return host.isLoopbackAddress() || host.isAnyLocalAddress() || NetworkInterface.getByInetAddress(host) != null;
    }

    /** Reports the address, and returns the exception that a closed port would cause. */
    ConnectException refusal(String address) throws IOException {
        if (refused.size() < MOST_REPORTED && refused.add(address)) {
            folder.add(FenceFolder.Entry.REFUSED, address);
        }
        return new ConnectException("Connection refused: pgduel does not let this service reach " + address);
    }
}
