package dev.pgduel.harness.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LinkTest {
    @Test
    void aForkThatStallsInItsHandshakeForLongerThanTheListenersPollIsAccepted() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket fork = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
            listener.setSoTimeout(50);
            CompletableFuture<Void> handshake = CompletableFuture.runAsync(
                    () -> {
                        try {
                            fork.getOutputStream().write("token".getBytes(UTF_8));
                            ObjectOutputStream out = new ObjectOutputStream(fork.getOutputStream());
                            Messages.write(out, new Reply.Pong());
                            out.flush();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    },
                    CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));

            try (Link link = Link.accept(listener, "token")) {
                assertThat(link.receive(Reply.class, Duration.ofSeconds(30))).isEqualTo(new Reply.Pong());
            }
            handshake.join();
        }
    }
}
