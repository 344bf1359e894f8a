package dev.pgduel.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A MongoDB of one's own, on loopback and a free port. Its data goes with it, even after a SIGKILL of this JVM. */
public final class PrivateMongo implements AutoCloseable {
    private static final Duration START_DEADLINE = Duration.ofSeconds(60);

    private final ScratchFolder folder;
    private final int port = Ports.free();
    private final Process process;
    private final Thread stopAtExit;

    /** The mongod on the PATH. */
    public static Path program() {
        return Programs.onPath("mongod")
                .orElseThrow(
                        () -> new BadInputException(
                                "There is no mongod on the PATH. Install MongoDB Community Server, as with conda install -c conda-forge mongodb, or give --mongodb a URL."));
    }

    /** Starts one whose data lies in a new folder inside the given one. */
    public PrivateMongo(Path within) throws IOException {
        folder = new ScratchFolder(within.toAbsolutePath());
        process = new ProcessBuilder(
                        program().toString(),
                        "--dbpath",
                        Files.createDirectory(folder.data()).toString(),
                        "--bind_ip",
                        "127.0.0.1",
                        "--port",
                        Integer.toString(port),
                        "--nounixsocket")
                .redirectErrorStream(true)
                .redirectOutput(folder.log().toFile())
                .start();
        stopAtExit = new Thread(this::stop, "pgduel-mongod-stop");
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        long deadline = System.nanoTime() + START_DEADLINE.toNanos();
        while (!new String(Files.readAllBytes(folder.log()), UTF_8).contains("Waiting for connections")) {
            if (Programs.awaitExit(process.toHandle(), Duration.ofMillis(100)) || System.nanoTime() > deadline) {
                String log = Programs.tail(folder.log());
                close();
                throw new TestbedException("The private MongoDB did not start. Its log ends:\n" + log);
            }
        }
    }

    public String url() {
        return "mongodb://127.0.0.1:" + port;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    private synchronized void stop() {
        Programs.kill(process.toHandle());
        folder.close();
    }

    @Override
    public void close() {
        stop();
        Programs.cancelAtExit(stopAtExit);
    }
}
