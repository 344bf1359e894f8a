package dev.pgduel.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.fence.FenceFolder.Entry;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.uring.IoUring;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the agent's jar in a JVM of its own, and looks at the servers that the JVM tried to reach. */
class FenceIT {
    @TempDir
    Path folder;

    /** A port on which both connections and datagrams are counted. */
    private static final class Listener implements AutoCloseable {
        final ServerSocketChannel streams =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        final DatagramChannel datagrams = DatagramChannel.open().bind(streams.getLocalAddress());
        final int port = streams.socket().getLocalPort();

        Listener() throws IOException {
            streams.configureBlocking(false);
            datagrams.configureBlocking(false);
        }

        int arrivals() throws IOException {
            int count = 0;
            while (streams.accept() != null || datagrams.receive(ByteBuffer.allocate(8)) != null) {
                count++;
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            streams.close();
            datagrams.close();
        }
    }

    private static Path home(String jdk) {
        String home = jdk.equals("this") ? System.getProperty("java.home") : System.getenv("PGDUEL_TEST_JDK");
        assumeTrue(home != null, "PGDUEL_TEST_JDK does not name a second JDK");
        return Path.of(home);
    }

    private List<String> probe(String jdk, List<String> probes) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                home(jdk).resolve("bin/java").toString(),
                "-javaagent:target/fence.jar=" + folder,
                "-XX:TieredStopAtLevel=1",
                "-Djdk.net.usePlainSocketImpl=true",
                "-Djdk.net.usePlainDatagramSocketImpl=true",
                "-cp",
                System.getProperty("java.class.path"),
                Prober.class.getName()));
        command.addAll(probes);
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.waitFor(2, TimeUnit.MINUTES);
        assertThat(process.destroyForcibly().waitFor())
                .as(Files.readString(err))
                .isZero();
        return Files.readAllLines(out);
    }

    /** The ways to a port on this machine. Netty's native transports need Linux, and a container may forbid io_uring. */
    private static List<String> ways(String ofTheJdk, String ofEpoll, String ofIoUring) {
        return Stream.of(ofTheJdk, Epoll.isAvailable() ? ofEpoll : "", IoUring.isAvailable() ? ofIoUring : "")
                .flatMap(names -> Stream.of(names.split(" ")))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static List<String> each(List<String> ways, Object suffix) {
        return ways.stream().map(way -> way + suffix).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"this", "second"})
    void everyTransportReachesAnAllowedPortAndNoOther(String jdk) throws Exception {
        List<String> ways = ways(
                "socket channel async datagram connected-datagram nio nio-datagram",
                "epoll epoll-fast-open epoll-datagram epoll-datagrams",
                "uring uring-datagram");
        try (Listener allowed = new Listener();
                Listener other = new Listener()) {
            new FenceFolder(folder).add(Entry.ALLOWED, "localhost:" + allowed.port);
            List<String> good = each(ways, "=" + allowed.port);
            List<String> bad = each(ways, "=" + other.port);

            assertThat(probe(jdk, Stream.concat(good.stream(), bad.stream()).toList()))
                    .containsAll(each(good, " reached"))
                    .containsAll(each(bad, " refused"));

            assertThat(other.arrivals()).isZero();
            assertThat(allowed.arrivals()).isGreaterThanOrEqualTo(ways.size());
            assertThat(new FenceFolder(folder).read(Entry.REFUSED)).containsExactly("localhost:" + other.port);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"this", "second"})
    void theJvmReachesItsOwnPortsAndNoUnixSocket(String jdk) throws Exception {
        Path path = folder.resolve("docker.sock");
        try (ServerSocketChannel unix =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path))) {
            unix.configureBlocking(false);
            List<String> own = each(ways("own", "epoll-own", ""), "=0");
            List<String> bad = each(ways("unix", "epoll-unix", "uring-unix"), "=" + path);

            assertThat(probe(jdk, Stream.concat(own.stream(), bad.stream()).toList()))
                    .containsAll(each(own, " reached"))
                    .containsAll(each(bad, " refused"));

            assertThat(unix.accept()).isNull();
            assertThat(new FenceFolder(folder).read(Entry.BOUND)).hasSameSizeAs(own);
            assertThat(new FenceFolder(folder).read(Entry.REFUSED)).containsExactly(path.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"this", "second"})
    void theUsersServerIsReachedOnlyThroughItsAlias(String jdk) throws Exception {
        List<String> ways = ways("socket channel async nio", "epoll epoll-fast-open", "uring");
        try (Listener database = new Listener()) {
            new FenceFolder(folder).add(Entry.ALIASED, "127.0.0.1:" + database.port);
            List<String> good = each(ways, "=" + FenceFolder.DATABASE_ALIAS_PORT);
            List<String> bad = each(ways, "=" + database.port);

            assertThat(probe(jdk, Stream.concat(good.stream(), bad.stream()).toList()))
                    .containsAll(each(good, " reached"))
                    .containsAll(each(bad, " refused"));

            assertThat(database.arrivals()).isEqualTo(ways.size());
        }
    }

    /** Not every transport can run on one machine, but each one's class can be rewritten there. */
    @ParameterizedTest
    @CsvSource({
        "NETTY_KQUEUE_FAST_OPEN, io/netty/channel/kqueue/BsdSocket",
        "NETTY_IO_URING, io/netty/channel/uring/SockaddrIn"
    })
    void theHookOfANativeTransportFindsItsMethods(Hook hook, String name) throws IOException {
        try (InputStream original = getClass().getResourceAsStream("/" + name + ".class")) {
            assertThat(hook.isFor("io/grpc/netty/shaded/" + name)).isTrue();
            assertThat(Rewriter.rewrite(hook, original.readAllBytes()))
                    .asString(java.nio.charset.StandardCharsets.ISO_8859_1)
                    .contains("dev/pgduel/fence/Fence");
        }
    }

    @Test
    void anAddressNeedsAHostAndAPort() {
        assertThat(Address.parse("[::1]:6379")).contains(new Address("::1", 6379));
        assertThat(Stream.of("redis", "redis:0", "redis:65536", "http://redis:1", ":80")
                        .map(Address::parse))
                .allSatisfy(address -> assertThat(address).isEmpty());
    }
}
