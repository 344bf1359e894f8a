package dev.pgduel.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** Two instances share only the kernel, as two runs do. Linux assigns ports from 32768, and macOS from 49152. */
    @Test
    void twoRunsNeverGetTheSamePortNorOneThatTheSystemAssigns() {
        List<Ports> runs = List.of(new Ports(), new Ports());

        assertThat(runs.stream().flatMap(run -> Stream.generate(run::next).limit(2_500)))
                .doesNotHaveDuplicates()
                .allSatisfy(port -> assertThat(port).isBetween(1_024, 32_767));
    }

    @Test
    void aPortIsNotFreeWhileAServerListensThere() throws IOException {
        int port = Ports.free();
        try (ServerSocket server = new ServerSocket(port, 1, LOOPBACK)) {
            assertThat(Ports.isFree(LOOPBACK.getHostAddress(), server.getLocalPort()))
                    .isFalse();
        }
    }

    @Test
    void aFreePortAcceptsNoConnectionThoughOtherThreadsStartProcesses() throws Exception {
        Callable<Integer> start = () -> {
            int port = Ports.free();
            assertThatExceptionOfType(ConnectException.class).isThrownBy(() -> new Socket(LOOPBACK, port).close());
            return new ProcessBuilder("true").start().waitFor();
        };
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            for (Future<Integer> status : threads.invokeAll(Collections.nCopies(1_500, start))) {
                assertThat(status.get()).isZero();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
