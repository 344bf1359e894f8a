package dev.pgduel.workload.script;

import dev.pgduel.harness.workload.Generator;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Gives each {@code sequence} generator of a run the file that it counts in. */
public record Sequences(Supplier<Path> folder) {
    /** In the run's folder, so that a resumed run goes on from there. */
    public static Sequences of(RunFolder run) {
        return new Sequences(() -> {
            try {
                return run.raw("sequences");
            } catch (IOException e) {
                throw UnusableFileException.of("write", run.path(), e);
            }
        });
    }

    /** For a command that cannot be resumed. */
    public static Sequences temporary() {
        return new Sequences(() -> {
            try {
                ScratchFolder scratch = new ScratchFolder();
                Runtime.getRuntime().addShutdownHook(new Thread(scratch::close));
                return scratch.path();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The generator at a place among the {@code --param}, ready for use. */
    public Generator placed(Generator generator, int place) {
        return generator instanceof Generator.Sequence sequence
                ? new Generator.Sequence(
                        sequence.start(), folder.get().resolve("param-" + place).toString())
                : generator;
    }
}
