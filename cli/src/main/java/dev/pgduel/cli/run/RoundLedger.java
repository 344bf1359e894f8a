package dev.pgduel.cli.run;

import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.RunFolder;
import dev.pgduel.analysis.run.StoredRun;
import dev.pgduel.analysis.run.Turn;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.analysis.run.Why;
import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps a run's folder up to date with everything that has happened. */
final class RoundLedger {
    private final RunFolder folder;
    private final Manifest manifest;
    private final long startNanos = System.nanoTime();
    private final List<Turn> turns = new ArrayList<>();
    private final List<Manifest.JvmOfRound> jvms = new ArrayList<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private List<Manifest.Entry> entries = List.of();
    private final List<Why.Reference> references = new ArrayList<>();
    private final List<String> flames = new ArrayList<>();
    private List<Why.Explanation> explanations = List.of();
    private List<Why.Delay> delays = List.of();
    private int rounds;

    RoundLedger(RunFolder folder, Rig.Kind kind, Scenario scenario, Optional<Server> server) throws IOException {
        this.folder = folder;
        warnings.addAll(scenario.warnings());
        manifest = Manifests.ofRounds(kind, scenario, server);
        save();
    }

    void enter(List<Manifest.Entry> ready) throws IOException {
        entries = ready;
        save();
    }

    void add(Turn turn) throws IOException {
        turns.add(turn);
        folder.append(turn);
    }

    void record(int round, List<Manifest.JvmOfRound> ofRound) throws IOException {
        jvms.removeIf(jvm -> jvm.round() == round);
        jvms.addAll(ofRound);
        save();
    }

    void explain(List<Why.Explanation> watched) {
        explanations = watched;
    }

    void refer(List<Why.Reference> more) {
        references.addAll(more);
    }

    void delays(List<Why.Delay> latest) {
        delays = latest;
    }

    /** Notes a flame graph, and gives the file for it. */
    Path flame(String name) {
        flames.add(name);
        return folder.path().resolve(name);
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
        return new Manifest.Progress(
                finished,
                rounds,
                seconds,
                failure,
                entries,
                jvms,
                List.copyOf(warnings),
                new Why(explanations, List.copyOf(references), delays, List.copyOf(flames)));
    }
}
