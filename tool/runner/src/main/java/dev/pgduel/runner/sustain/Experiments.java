package dev.pgduel.runner.sustain;

import static java.util.stream.Collectors.joining;

import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Layer;
import dev.pgduel.results.store.Leg;
import dev.pgduel.runner.process.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command that would test each diagnosis of a leg. */
public final class Experiments {

    private final List<String> repeat;
    private final @Nullable Path dataDir;

    /** Takes the command that repeats the run, without the options that differ from leg to leg. */
    public Experiments(List<String> repeat, @Nullable Path dataDir) {
        this.repeat = repeat;
        this.dataDir = dataDir;
    }

    Map<Layer, Leg.Experiment> ofContender(ContenderSpec contender, Variant variant, boolean ownTables) {
        List<String> same = List.of("--contender", contender.toString());
        List<String> rival = List.of("--contender", contender.name().startsWith("vertx") ? "pgjdbc" : "vertx");
        return Map.of(
                Layer.CLIENT,
                new Leg.Experiment(
                        line(variant, same, rival, List.of("--flame")),
                        "If the other driver keeps its rate, the cause is in this one's JVM, and the flame graphs show where."),
                Layer.SERVER,
                ownTables && !variant.noIndexes()
                        ? withoutIndexes(variant, same)
                        : new Leg.Experiment(
                                line(variant, rival),
                                "If another driver slows at the same row, the cause is in the server. Look at the table's triggers and locks."),
                Layer.DISK,
                disk(),
                Layer.UNKNOWN,
                again(variant, same));
    }

    Map<Layer, Leg.Experiment> ofPgbench(Variant variant) {
        return Map.of(
                Layer.CLIENT,
                again(variant, List.of()),
                Layer.SERVER,
                again(variant, List.of()),
                Layer.DISK,
                disk(),
                Layer.UNKNOWN,
                again(variant, List.of()));
    }

    Map<Layer, Leg.Experiment> ofFsync() {
        Leg.Experiment again = new Leg.Experiment(
                line(Variant.PLAIN),
                "Run this after ten idle minutes, with nothing else writing. A disk that is hot, or whose cache is full, starts fast and slows again.");
        return Map.of(Layer.DISK, again, Layer.UNKNOWN, again);
    }

    private Leg.Experiment withoutIndexes(Variant variant, List<String> writer) {
        return new Leg.Experiment(
                line(variant.and(new Variant(Map.of(), false, true)), writer),
                "If it keeps its rate without indexes, they are the cause. If not, look at the table's triggers and locks, and at checkpoints.");
    }

    private Leg.Experiment disk() {
        return new Leg.Experiment(
                "pgduel fsync " + (dataDir == null ? "." : Shell.quoted(dataDir.toString())) + " --time 120s",
                (dataDir == null ? "Run this on the server's machine, in a folder on its disk. " : "")
                        + "If plain synced writes are slow too, the cause is the disk or what shares it.");
    }

    private Leg.Experiment again(Variant variant, List<String> writer) {
        return new Leg.Experiment(
                line(variant, writer),
                "Repeat it on a quiet machine. A change that comes back at the same place is the load's own.");
    }

    @SafeVarargs
    private String line(Variant variant, List<String>... more) {
        List<String> words = new ArrayList<>(repeat);
        for (List<String> each : more) {
            words.addAll(each);
        }
        words.addAll(variant.options());
        words.addAll(variant.options().isEmpty() ? List.of() : List.of("--combined"));
        return words.stream().map(Shell::quoted).collect(joining(" "));
    }
}
