package dev.pgduel.fence;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The folder through which pgduel gives the agent its rules, and the agent reports back. */
public record FenceFolder(Path path) {
    /**
     * The port at which a service is told to find the user's own server. The agent sends such a connection on to the
     * real port, and refuses the real port itself. So the service cannot reach another database on the same server
     * through an address in its own settings. Nothing listens on this port, so a client that bypasses the agent fails.
     */
    public static final int DATABASE_ALIAS_PORT = 1;

    /** The files, each of which has one entry on a line. */
    public enum Entry {
        /** An address that the service may reach. */
        ALLOWED,
        /** A server that the service may reach only through {@link #DATABASE_ALIAS_PORT}. */
        ALIASED,
        /** A port that the fenced JVM has bound. The agent writes it before the port can accept a connection. */
        BOUND,
        /** An address that the agent has refused. */
        REFUSED
    }

    public void add(Entry entry, Object value) throws IOException {
        // A channel would refuse to write from a thread that has been interrupted.
        try (OutputStream file = new FileOutputStream(file(entry).toFile(), true)) {
            file.write((value.toString().replaceAll("\\p{Cntrl}", "?") + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    public List<String> read(Entry entry) throws IOException {
        return Files.exists(file(entry)) ? Files.readAllLines(file(entry)) : List.of();
    }

    List<Address> addresses(Entry entry) throws IOException {
        List<Address> addresses = new ArrayList<>();
        for (String line : read(entry)) {
            addresses.add(Address.parse(line).orElseThrow());
        }
        return addresses;
    }

    private Path file(Entry entry) {
        return path.resolve("fence-" + entry);
    }
}
