package dev.pgduel.runner.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.adapter.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** A load that costs next to nothing to make, which leaves the cores to the servers' compilers. It is never measured. */
final class WarmupLoad {
    private static final int DEADLINE_MILLIS = 30_000;

    /** How the echo server's reply ends when a call has failed, which the user's scripts may do by design. */
    private static final String END_OF_FAILURE = "Try again.";

    private WarmupLoad() {}

    /** Sends requests like JMeter's on so many connections until a time, and gives how many were echoed. */
    static long load(InetSocketAddress server, int threads, long end) {
        List<CompletableFuture<Long>> lanes = IntStream.range(0, threads)
                .mapToObj(lane -> CompletableFuture.supplyAsync(
                        () -> lane(server, end),
                        task -> Threads.factory("pgduel-primer", false)
                                .newThread(task)
                                .start()))
                .toList();
        return lanes.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long lane(InetSocketAddress server, long endNanos) {
        long echoed = 0;
        try (Socket socket = new Socket()) {
            socket.connect(server, DEADLINE_MILLIS);
            socket.setSoTimeout(DEADLINE_MILLIS);
            byte[] buffer = new byte[1_024];
            while (System.nanoTime() < endNanos) {
                String value =
                        Long.toString(ThreadLocalRandom.current().nextLong(1_000_000_000_000_000_000L, Long.MAX_VALUE));
                socket.getOutputStream()
                        .write(("GET /" + value + " HTTP/1.1\r\nConnection: keep-alive\r\nHost: 127.0.0.1:"
                                        + server.getPort() + "\r\nUser-Agent: pgduel\r\n\r\n")
                                .getBytes(UTF_8));
                String reply = "";
                while (!reply.endsWith(value) && !reply.endsWith(END_OF_FAILURE)) {
                    int count = socket.getInputStream().read(buffer);
                    reply += new String(buffer, 0, Math.max(count, 0), UTF_8);
                    if (count < 0 || !(reply.startsWith("HTTP/1.1 200") || reply.startsWith("HTTP/1.1 503"))) {
                        return echoed;
                    }
                }
                echoed += reply.endsWith(value) ? 1 : 0;
            }
        } catch (IOException e) {
            // JMeter's turns come next, and they report what is wrong with the server.
        }
        return echoed;
    }
}
