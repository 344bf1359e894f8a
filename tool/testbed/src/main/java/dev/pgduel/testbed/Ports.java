package dev.pgduel.testbed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives out loopback ports for processes that will take some seconds to bind them.
 *
 * <p>The ports lie below those that Linux and macOS assign by themselves. They come in blocks, and a process claims a
 * block by keeping its last port bound, so two runs on one machine are never given the same port.
 *
 * <p>No socket here listens. A child that another thread is starting holds a copy of every socket for a moment, so a
 * listener would go on accepting after it was closed, and would be taken for the server that is awaited.
 */
public final class Ports {
    private static final int FIRST = 10_000;
    private static final int END = 30_000;
    private static final int BLOCK = 100;
    private static final Ports OF_THIS_PROCESS = new Ports();

    /** A socket that nothing refers to would be closed. */
    private final List<Socket> claims = new ArrayList<>();

    private final Deque<Integer> unused = new ArrayDeque<>();

    Ports() {}

    /** A loopback port that is free, and that no running pgduel has given out before. */
    public static int free() {
        return OF_THIS_PROCESS.next();
    }

    /** Whether a server could listen at this address now. */
    public static boolean isFree(String host, int port) {
        try (Socket socket = new Socket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(host, port));
            return socket.getLocalPort() == port;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    synchronized int next() {
        while (true) {
            if (unused.isEmpty()) {
                claimBlock();
            }
            int port = unused.remove();
            if (isFree(InetAddress.getLoopbackAddress().getHostAddress(), port)) {
                return port;
            }
        }
    }

    /** The order is random, so that a run does not start with the ports of one that has only just been killed. */
    private void claimBlock() {
        List<Integer> starts = new ArrayList<>(IntStream.iterate(FIRST, start -> start < END, start -> start + BLOCK)
                .boxed()
                .toList());
        Collections.shuffle(starts);
        Socket claim = new Socket();
        String refusal = "";
        for (int start : starts) {
            int last = start + BLOCK - 1;
            try {
                claim.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), last));
                claims.add(claim);
                IntStream.range(start, last).forEach(unused::add);
                return;
            } catch (IOException e) {
                refusal = String.valueOf(e.getMessage());
            }
        }
        throw new TestbedException("There is no free port on loopback from " + FIRST + " to " + (END - 1) + " ("
                + refusal + "). Stop some of the programs that use them.");
    }
}
