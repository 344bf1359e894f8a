package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.adapter.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadFactory;

/** Stands before a PostgreSQL as a hosting service does, and lets through only the TLS handshakes that name one host. */
final class NameRouter implements AutoCloseable {
    private static final int SSL_REQUEST_BYTES = 8;

    private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
    private final ThreadFactory threads = Threads.factory("router", false);

    NameRouter(String name, int serverPort) throws IOException {
        threads.newThread(() -> {
                    try {
                        while (true) {
                            Socket client = listener.accept();
                            threads.newThread(() -> route(client, name, serverPort))
                                    .start();
                        }
                    } catch (IOException e) {
                        // The test is over.
                    }
                })
                .start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void route(Socket client, String name, int serverPort) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.getOutputStream().write(client.getInputStream().readNBytes(SSL_REQUEST_BYTES));
            client.getOutputStream().write(server.getInputStream().read());
            byte[] hello = new byte[16_384];
            int length = Math.max(0, client.getInputStream().read(hello));
            if (new String(hello, 0, length, UTF_8).contains(name)) {
                server.getOutputStream().write(hello, 0, length);
                threads.newThread(() -> copy(server, client)).start();
                copy(client, server);
            }
        } catch (IOException e) {
            // One side has gone.
        }
    }

    private static void copy(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // One side has gone.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
