package dev.pgduel.cli.run;

import java.util.ArrayList;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import dev.pgduel.api.Echo;
import dev.pgduel.cli.Home;
import java.io.IOException;
import java.time.Instant;
import dev.pgduel.cli.scenario.Jdk;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import dev.pgduel.analysis.run.Manifest;
import org.jspecify.annotations.Nullable;
import dev.pgduel.testbed.Probes;
import dev.pgduel.analysis.run.RunFolder;
import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.cli.scenario.Scenario;
import java.util.Set;
import dev.pgduel.analysis.run.StoredRun;
import java.util.stream.Stream;
import dev.pgduel.analysis.summary.Summary;
import java.util.concurrent.TimeUnit;
import dev.pgduel.analysis.run.Turn;
import dev.pgduel.analysis.run.Warning;
import static java.util.stream.Collectors.joining;
/** Keeps a run's folder up to date with everything that has happened. */
final class Ledger {
    private final RunFolder folder;
    private final Manifest manifest;
    private final long startNanos = System.nanoTime();
    private final List<Turn> turns = new ArrayList<>();
    private final List<Manifest.Life> lives = new ArrayList<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private List<Manifest.Entry> entries = List.of();
    private int rounds;

    Ledger(RunFolder folder, String command, Scenario scenario, Manifest.@Nullable Server server) throws IOException {
        this.folder = folder;
        warnings.addAll(scenario.warnings());
        Jdk jdk = scenario.jdk();
        String os = Stream.of("os.name", "os.version", "os.arch").map(key -> System.getProperty(key).split("[-+]", 2)[0]).collect(joining(" "));
        manifest = new Manifest(
                Manifest.FORMAT,
                Home.version(),
                command,
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                scenario.seed(),
                scenario.quick(),
                "echo: " + Echo.SQL,
                scenario.settings().name().toLowerCase(Locale.ROOT),
                scenario.baseline(),
                new Manifest.Machine(os, Probes.processor(), Runtime.getRuntime().availableProcessors(), Probes.memoryBytes()),
                new Manifest.Jvm(jdk.version(), jdk.name(), jdk.vendor(), scenario.jvmArguments()),
                server,
                progress(false, null));
        folder.write(manifest);
    }

    void enter(List<Manifest.Entry> ready) throws IOException {
        entries = ready;
        save();
    }

    void add(Turn turn) throws IOException {
        turns.add(turn);
        folder.append(turn);
    }

    void record(int round, List<Manifest.Life> ofRound) throws IOException {
        lives.removeIf(life -> life.round() == round);
        lives.addAll(ofRound);
        save();
    }

    void warn(Collection<Warning> more) {
        warnings.addAll(more);
    }

    /** Marks a round as whole, and gives the standings. */
    Summary endRound() throws IOException {
        rounds++;
        save();
        return RunSummary.of(new StoredRun("", manifest.with(progress(false, null)), turns, false), null);
    }

    void end(@Nullable String failure) throws IOException {
        folder.write(manifest.with(progress(failure == null, failure)));
    }

    boolean isEmpty() {
        return turns.isEmpty();
    }

    private void save() throws IOException {
        folder.write(manifest.with(progress(false, null)));
    }

    private Manifest.Progress progress(boolean finished, @Nullable String failure) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
        return new Manifest.Progress(finished, rounds, seconds, failure, entries, lives, List.copyOf(warnings));
    }
}
