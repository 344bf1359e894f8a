package dev.pgduel.runner.run;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.testbed.TestbedException;
import dev.pgduel.testbed.probe.NodeExporter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A run under way: where it is stored, what ends it, and who hears of it.
 *
 * @param lines receives what the user should know as the run goes on
 */
public record Run(RunFolder folder, ManifestWriter manifest, Abort abort, Consumer<String> lines) {

    /** The rounds or the legs of a run. */
    public interface Job {
        void play(Run run) throws IOException;
    }

    /** Plays a job to the end, or gives the cause of an early one. A job that is refused leaves no folder. */
    public static Optional<String> play(
            Job job, RunFolder folder, Abort abort, Consumer<String> lines, List<Warning> warnings) {
        Closeable lock = folder.lock();
        try {
            return playLocked(job, folder, abort, lines, warnings);
        } finally {
            IOUtils.closeQuietly(lock);
        }
    }

    private static Optional<String> playLocked(
            Job job, RunFolder folder, Abort abort, Consumer<String> lines, List<Warning> warnings) {
        ManifestWriter manifest = new ManifestWriter(folder, warnings);
        String failure = null;
        try {
            job.play(new Run(folder, manifest, abort, lines));
        } catch (IOException e) {
            failure = abort.causeOr("Cannot write: " + e + ". Free some space, or name another folder.");
        } catch (BadInputException | RunException | DatabaseException | TestbedException | UnusableFileException e) {
            if (!manifest.hasBegun() || (e instanceof BadInputException && !folder.holdsResults())) {
                folder.discard();
                throw e;
            }
            failure = abort.causeOr(String.valueOf(e.getMessage()));
        }
        try {
            if (manifest.hasBegun()) {
                manifest.end(failure);
            } else {
                folder.discard();
            }
        } catch (IOException e) {
            throw UnusableFileException.of("write to", folder.path(), e);
        }
        return Optional.ofNullable(failure);
    }

    /** Starts reading the exporter on the server's machine, if the user named one. */
    public @Nullable NodeExporter watch(ServerChoice server) {
        return server.metrics() == null
                ? null
                : new NodeExporter(server.metrics(), message -> warn(Warning.Kind.SKIPPED, message));
    }

    /** Returns the sentence that every command prints once it has written to a server that is not its own. */
    public static String written(long calls, String server) {
        return "pgduel committed " + Numbers.count(calls, "writing call") + " on " + server + ".";
    }

    public void say(String line) {
        lines.accept(line);
    }

    public void warn(Warning.Kind kind, String message) {
        manifest.warn(new Warning(kind, message));
    }
}
