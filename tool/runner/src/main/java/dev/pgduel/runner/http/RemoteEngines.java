package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * JMeter engines in other processes, reached by RMI over TLS. There may be none.
 *
 * @param callback this machine's address as the engines see it
 */
public record RemoteEngines(List<String> addresses, Path keystore, InetAddress callback) {
    /** The variable with the keystore's password, where that is not JMeter's default. */
    static final String PASSWORD = "PGDUEL_RMI_PASSWORD";

    private static final int CONNECT_MILLIS = 5_000;
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+)(?::([1-5]?\\d{1,4}|6[0-5]\\d{3}))?");

    public static RemoteEngines reach(List<String> addresses, Path keystore) {
        if (!addresses.isEmpty() && !Files.isRegularFile(keystore)) {
            throw new BadInputException(
                    "Remote engines need RMI over TLS, and there is no " + keystore + ". Make one with keytool, as"
                            + " docs/http.md shows, give it to every engine, and name it with --rmi-keystore.");
        }
        InetAddress callback = InetAddress.getLoopbackAddress();
        for (String address : addresses) {
            Matcher parts = ADDRESS.matcher(address);
            if (!parts.matches()) {
                throw new BadInputException(
                        "Cannot read the engine \"" + address + "\". Write --engines host:port,host:port.");
            }
            try (Socket socket = new Socket()) {
                socket.connect(
                        new InetSocketAddress(
                                parts.group(1), Integer.parseInt(requireNonNullElse(parts.group(2), "1099"))),
                        CONNECT_MILLIS);
                callback = socket.getLocalAddress().isLoopbackAddress() ? callback : socket.getLocalAddress();
            } catch (IOException | IllegalArgumentException e) {
                throw new BadInputException(
                        "No JMeter engine answers at " + address + " (" + e.getMessage()
                                + "). Start one there with jmeter -s.",
                        e);
            }
        }
        return new RemoteEngines(addresses, keystore.toAbsolutePath(), callback);
    }

    boolean areLocal() {
        return callback.isLoopbackAddress();
    }

    /** Each side of JMeter's RMI opens the keystore by the path that the other side uses, so that is a bare name. */
    Optional<Path> workingFolder() {
        return addresses.isEmpty() ? Optional.empty() : Optional.ofNullable(keystore.getParent());
    }

    List<String> jvmArguments() {
        return addresses.isEmpty()
                ? List.of()
                : List.of(
                        "-Djava.rmi.server.hostname=" + callback.getHostAddress(),
                        "-Dserver.rmi.ssl.keystore.file=" + keystore.getFileName(),
                        "-Dserver.rmi.ssl.truststore.file=" + keystore.getFileName());
    }
}
