package dev.pgduel.runner.process;

import static java.util.Objects.requireNonNull;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** async-profiler, attached to another JVM. */
public final class Profiler implements AutoCloseable {
    /** Without these, a sample in inlined code is blamed on the nearest safepoint. */
    public static final List<String> JVM_ARGUMENTS =
            List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");

    private final long pid;

    /** The profiler's arguments are split at commas, so it writes where the path has none. */
    private final ScratchFolder scratch = new ScratchFolder();

    private final Path library = scratch.path().resolve("libasyncProfiler.so");

    public Profiler(long pid) throws IOException {
        this.pid = pid;
        String platform = System.getProperty("os.name").startsWith("Mac")
                ? "macos"
                : System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
        FileUtils.copyURLToFile(
                requireNonNull(Profiler.class.getResource("/" + platform + "/libasyncProfiler.so")), library.toFile());
    }

    /** Starts sampling by a timer, which works without the rights that perf events need. */
    public void start(Duration interval) throws IOException {
        command("start,event=itimer,interval=" + interval.toMillis() + "ms");
    }

    /** Stops, and writes the profile as {@code flamegraph} or {@code collapsed}. */
    public void stop(String format, Path file) throws IOException {
        command("stop," + format + ",file=" + scratch.path().resolve("profile"));
        Files.move(scratch.path().resolve("profile"), file, StandardCopyOption.REPLACE_EXISTING);
    }

    private void command(String command) throws IOException {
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

    @Override
    public void close() {
        scratch.close();
    }
}
