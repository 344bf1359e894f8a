package dev.pgduel.engine.run;

import static java.util.Objects.requireNonNull;

import dev.pgduel.format.Evidence;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.RunFolder;
import dev.pgduel.format.Warning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gathers what a run learns as it goes, and keeps its manifest up to date. */
public final class ManifestWriter {
    private final RunFolder folder;
    private final long startNanos = System.nanoTime();
    private final Map<String, Manifest.Entry> entries = new LinkedHashMap<>();
    private final List<Manifest.JvmOfRound> jvms = new ArrayList<>();
    private final Set<Warning> warnings;
    private final List<Evidence.Reference> references = new ArrayList<>();
    private final List<String> flames = new ArrayList<>();
    private List<Evidence.Explanation> explanations = List.of();
    private List<Evidence.Delay> delays = List.of();
    private @Nullable Manifest facts;
    private int rounds;

    ManifestWriter(RunFolder folder, List<Warning> warnings) {
        this.folder = folder;
        this.warnings = new LinkedHashSet<>(warnings);
    }

    /** Stores what the run stands on. From here on, a failure leaves a run that can be read. */
    public void begin(Manifest manifest) throws IOException {
        facts = manifest;
        save();
    }

    public boolean hasBegun() {
        return facts != null;
    }

    public void addContender(Manifest.Entry entry) {
        entries.put(entry.label(), entry);
    }

    public void setJvms(int round, List<Manifest.JvmOfRound> ofRound) throws IOException {
        jvms.removeIf(jvm -> jvm.round() == round);
        jvms.addAll(ofRound);
        save();
    }

    public void setExplanations(List<Evidence.Explanation> watched) {
        explanations = watched;
    }

    public void addReferences(List<Evidence.Reference> more) {
        references.addAll(more);
    }

    public void setDelays(List<Evidence.Delay> latest) {
        delays = latest;
    }

    /** Notes a flame graph, and gives the file for it. */
    public Path addFlame(String name) {
        flames.add(name);
        return folder.path().resolve(name);
    }

    public void warn(Warning warning) {
        warnings.add(warning);
    }

    /** Marks a round as whole. */
    public Manifest endRound() throws IOException {
        rounds++;
        return save();
    }

    /** The time since the run began. */
    public double seconds() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3;
    }

    public Manifest save() throws IOException {
        return write(false, null);
    }

    void end(@Nullable String failure) throws IOException {
        write(failure == null, failure);
    }

    private Manifest write(boolean finished, @Nullable String failure) throws IOException {
        Evidence evidence = new Evidence(explanations, List.copyOf(references), delays, List.copyOf(flames));
        Manifest manifest = requireNonNull(facts)
                .with(new Manifest.Progress(
                        finished,
                        rounds,
                        (long) seconds(),
                        failure,
                        List.copyOf(entries.values()),
                        jvms,
                        List.copyOf(warnings),
                        evidence));
        folder.write(manifest);
        return manifest;
    }
}
