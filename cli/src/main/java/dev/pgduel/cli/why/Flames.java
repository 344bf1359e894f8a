package dev.pgduel.cli.why;

import static java.util.Objects.requireNonNull;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.pgduel.cli.run.RunException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** Records a JVM's flame graph with async-profiler, which is attached only after that JVM's counted turns. */
public final class Flames {
    private Flames() {}

    /** The load to record. */
    public interface Load {
        void run() throws IOException;
    }

    public static void record(long pid, Path graph, Load load) throws IOException {
        // The profiler's arguments are split at commas, so it writes where the path has none.
        Path scratch = Files.createTempDirectory("pgduel-flame-");
        try {
            Path library = scratch.resolve("libasyncProfiler.so");
            String platform = System.getProperty("os.name").startsWith("Mac")
                    ? "macos"
                    : System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
            FileUtils.copyURLToFile(
                    requireNonNull(Flames.class.getResource("/" + platform + "/libasyncProfiler.so")),
                    library.toFile());
            // The timer works without the rights that perf events need.
            command(pid, library, "start,event=itimer,interval=2ms");
            load.run();
            command(pid, library, "stop,flamegraph,file=" + scratch.resolve("flame.html"));
            Files.move(scratch.resolve("flame.html"), graph);
        } finally {
            FileUtils.deleteQuietly(scratch.toFile());
        }
    }

    private static void command(long pid, Path library, String command) throws IOException {
        try {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
            try {
                jvm.loadAgentPath(library.toString(), command);
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
            throw new RunException(
                    "async-profiler cannot attach (" + e.getMessage() + "). Leave out --flame on this machine.", e);
        }
    }
}
