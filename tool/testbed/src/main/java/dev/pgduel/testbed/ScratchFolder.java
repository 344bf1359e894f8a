package dev.pgduel.testbed;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/**
 * A temporary folder, such as a private server's. Only its owner can enter it, so a file in it may hold secrets whatever its
 * own mode is. The owner holds a lock in it, so after a SIGKILL the next one made can tell that it is an orphan, and clears it.
 */
public final class ScratchFolder implements AutoCloseable {
    private static final String PREFIX = "pgduel-server-";
    /** mongod keeps its process id in this file of its data folder. */
    private static final String MONGOD_PID = "mongod.lock";

    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    private static final String LOGS = "logs";
    private static final String LOCK = "owner.lock";
    /** Closing any channel to a file drops this process's lock on it, so it must never test its own. */
    private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    public ScratchFolder(Path parent) throws IOException {
        clearOrphans(parent);
        path = Files.createTempDirectory(parent, PREFIX, OWNER_ONLY);
        OWN.add(path);
        Files.createDirectory(path.resolve(LOGS), OWNER_ONLY);
        Path draft = path.resolve("owner.new");
        lock = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(draft, path.resolve(LOCK));
    }

    public ScratchFolder() throws IOException {
        this(FileUtils.getTempDirectory().toPath());
    }

    public Path path() {
        return path;
    }

    /** Lets a server that runs under another account reach its data, which that account alone can read. The log stays closed. */
    void letOthersPass() throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
    }

    Path data() {
        return path.resolve("data");
    }

    Path log() {
        return path.resolve(LOGS).resolve("server.log");
    }

    private static synchronized void clearOrphans(Path parent) throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path folder : folders) {
                if (!OWN.contains(folder)) {
                    clearIfOrphan(folder);
                }
            }
        }
    }

    private static void clearIfOrphan(Path folder) {
        try {
            if (!Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).getName().equals(System.getProperty("user.name"))) {
                return;
            }
            try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
                if (channel.tryLock() != null) {
                    clear(folder);
                }
            }
        } catch (IOException e) {
            // Its owner is just making or removing it.
        }
    }

    /** Stops the folder's server, if it has one, and deletes the folder. */
    private static void clear(Path folder) {
        Path data = folder.resolve("data");
        server(data, "postmaster.pid").ifPresent(process -> {
            // An immediate shutdown: the data is thrown away, but the server frees its shared memory.
            Programs.run(List.of("sh", "-c", "kill -QUIT " + process.pid()));
            if (!Programs.awaitExit(process, Duration.ofSeconds(3))) {
                Programs.kill(process);
            }
        });
        server(data, MONGOD_PID).ifPresent(Programs::kill);
        FileUtils.deleteQuietly(folder.toFile());
    }

    /** A process id may have been reused, so the process must also name this folder. */
    private static Optional<ProcessHandle> server(Path data, String pidFile) {
        try (Stream<String> lines = Files.lines(data.resolve(pidFile))) {
            return lines.findFirst()
                    .filter(line -> line.matches("\\d+"))
                    .flatMap(line -> ProcessHandle.of(Long.parseLong(line)))
                    .filter(process -> Programs.commandLine(process).contains(data.toString()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        clear(path);
        IOUtils.closeQuietly(lock);
        OWN.remove(path);
    }
}
