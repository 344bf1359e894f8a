package dev.pgduel.runner.faults;

import static java.util.stream.Collectors.joining;

import dev.pgduel.harness.link.Bridge;
import dev.pgduel.runner.process.Shell;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * A network namespace for one contender's JVM, in which nftables can drop its packets. No kernel then answers for the server,
 * so TCP keep-alive and {@code TCP_USER_TIMEOUT} act as on a dead network. It needs no root, and changes nothing outside itself.
 */
final class Namespace implements AutoCloseable {
    /** Linux waits two hours before the first probe. These act only on a socket that asks for keep-alive. */
    private static final Map<String, String> KEEP_ALIVE =
            Map.of("tcp_keepalive_time", "3", "tcp_keepalive_intvl", "1", "tcp_keepalive_probes", "2");

    private static final String TOOLS = "PATH=$PATH:/usr/sbin:/sbin; ";

    /** Connections get their ports from one range before the fault, and from another after it. */
    private static final String DROP = TOOLS + """
            echo 20000 29999 > /proc/sys/net/ipv4/ip_local_port_range
            nft "table inet pgduel { chain lost { type filter hook input priority 0; \
            tcp sport 10000-19999 tcp dport $0 drop; tcp sport $0 tcp dport 10000-19999 drop; }; }"
            """;

    private final ScratchFolder scratch = new ScratchFolder();
    private final Path sockets;
    private final ServerSocketChannel link;
    private final ServerSocketChannel database;
    private final int databasePort;

    Namespace(int databasePort) throws IOException {
        this.databasePort = databasePort;
        sockets = Files.createDirectory(
                scratch.path().resolve("s"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        link = listen(Bridge.LINK);
        database = listen(Bridge.DATABASE);
    }

    private ServerSocketChannel listen(String name) throws IOException {
        return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(sockets.resolve(name)), 1_024);
    }

    /** Whether this machine has unshare, nsenter, ip and nft, and lets this user make a namespace. */
    static boolean isAvailable() {
        try (Namespace trial = new Namespace(1)) {
            ProcessBuilder command = new ProcessBuilder("sh", "-ec", "command -v nsenter; " + DROP, "1");
            return Programs.run(trial.around(command, Map.of()), "", Duration.ofSeconds(10))
                            .status()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Makes a command run inside, with these settings under {@code net.ipv4}. */
    ProcessBuilder around(ProcessBuilder command, Map<String, String> kernel) {
        Map<String, String> settings = new TreeMap<>(KEEP_ALIVE);
        settings.putAll(kernel);
        settings.put("ip_local_port_range", "10000 19999");
        String script = settings.entrySet().stream()
                .map(each -> "echo " + Shell.quoted(each.getValue()) + " > "
                        + Shell.quoted("/proc/sys/net/ipv4/" + each.getKey()) + "; ")
                .collect(joining("", TOOLS + "ip link set lo up; ", "exec \"$@\""));
        command.environment().put(Bridge.VARIABLE, databasePort + ":" + sockets);
        return command.command(Stream.concat(
                        Stream.of("unshare", "--user", "--map-root-user", "--net", "sh", "-ec", script, "sh"),
                        command.command().stream())
                .toList());
    }

    /** Starts to carry its connections to pgduel and to the database. */
    void open(int linkPort) {
        Bridge.forward(link, Bridge.loopback(linkPort));
        Bridge.forward(database, Bridge.loopback(databasePort));
    }

    /** Drops every packet of the connections to the database that a process inside has open now. */
    void dropPackets(long pid) {
        Programs.run(List.of(
                        "nsenter",
                        "--target",
                        Long.toString(pid),
                        "--user",
                        "--net",
                        "--preserve-credentials",
                        "sh",
                        "-ec",
                        DROP,
                        Integer.toString(databasePort)))
                .orThrow("Cannot drop the packets of a contender.");
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(link, database);
        scratch.close();
    }
}
