package dev.pgduel.runner.service;

import dev.pgduel.api.Database;
import dev.pgduel.fence.Address;
import dev.pgduel.fence.FenceFolder;
import dev.pgduel.fence.FenceFolder.Entry;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** pgduel's side of the fence around one JVM of a service. {@link dev.pgduel.fence.FenceAgent} is the other. */
final class ServiceFence {
    private static final Path RESOLVER_SETTINGS = Path.of("/etc/resolv.conf");
    private static final int DNS_PORT = 53;

    private final FenceFolder folder;
    private final Database database;

    ServiceFence(Path scratch, ServiceDatabase given, List<Address> allowed) throws IOException {
        folder = new FenceFolder(scratch);
        Database real = given.address();
        folder.add(given.isShared() ? Entry.ALIASED : Entry.ALLOWED, real.address());
        database = given.isShared() ? real.withAddress(real.host(), FenceFolder.DATABASE_ALIAS_PORT) : real;
        for (Address address : allowed) {
            folder.add(Entry.ALLOWED, address);
        }
        // The JDK looks a name up in native code, which is not fenced. Netty asks the same name servers itself.
        for (String line :
                Files.isReadable(RESOLVER_SETTINGS) ? Files.readAllLines(RESOLVER_SETTINGS) : List.<String>of()) {
            String[] words = line.strip().split("\\s+", -1);
            if (words[0].equals("nameserver") && words.length > 1) {
                folder.add(Entry.ALLOWED, new Address(words[1], DNS_PORT));
            }
        }
    }

    /** The database, at the address that the service is to be told. */
    Database database() {
        return database;
    }

    /** The JVM argument that puts the fence up. It goes before any agent of the user's, so that those are fenced too. */
    String argument() {
        return "-javaagent:" + Distribution.file("fence.jar") + "=" + folder.path();
    }

    /** Whether the fenced JVM itself has bound this port. If it has not, whatever listens there is outside the fence. */
    boolean encloses(int port) throws IOException {
        return folder.read(Entry.BOUND).contains(Integer.toString(port));
    }

    /** The addresses that have been refused so far. */
    List<String> refused() {
        try {
            return folder.read(Entry.REFUSED);
        } catch (IOException e) {
            throw new RunException("Cannot read which connections of the service were refused: " + e.getMessage(), e);
        }
    }

    /** Names the refused addresses, with the remedy. */
    static String refusal(Collection<String> refused) {
        List<String> hosts =
                refused.stream().filter(each -> Address.parse(each).isPresent()).toList();
        List<String> paths =
                refused.stream().filter(each -> !hosts.contains(each)).toList();
        List<String> sentences = new ArrayList<>();
        if (!hosts.isEmpty()) {
            sentences.add("The service tried to reach " + Numbers.count(hosts.size(), "other server")
                    + ", and was refused. To allow that, give --allow-host " + String.join(",", hosts)
                    + ". To point a database's setting at the given one instead, give --property 'NAME={{jdbcUrl}}'.");
        }
        if (!paths.isEmpty()) {
            sentences.add("The service was refused at the Unix socket " + Numbers.list(paths)
                    + ", which cannot be allowed. Turn off what uses it with a --property.");
        }
        return Printable.oneLine(String.join(" ", sentences));
    }
}
