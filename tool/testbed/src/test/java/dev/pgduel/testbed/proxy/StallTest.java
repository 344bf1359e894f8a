package dev.pgduel.testbed.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StallTest {
    @Test
    void aSecondStallStrandsNothing() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                WireProxy proxy =
                        new WireProxy(Database.parse("postgres://a@127.0.0.1:" + server.getLocalPort(), Map.of()));
                Socket client = new Socket(
                        InetAddress.getLoopbackAddress(), proxy.database().port());
                Socket accepted = server.accept()) {
            proxy.stall();
            client.getOutputStream().write(7);
            accepted.setSoTimeout(300);
            assertThatThrownBy(accepted.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);

            proxy.stall();
            proxy.resume();

            accepted.setSoTimeout(20_000);
            assertThat(accepted.getInputStream().read()).isEqualTo(7);
        }
    }
}
