package dev.pgduel.runner.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Phase;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.scenario.StopRule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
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
    private final List<Evidence.Delay> delays = new ArrayList<>();
    private final List<Evidence.ServerLoad> serverLoads = new ArrayList<>();
    private final List<RequestCounts> requests = new ArrayList<>();
    private @Nullable Manifest facts;
    private int rounds;
    private @Nullable Integer turns;
    private long earlierSeconds;
    private final Map<Phase, Double> phaseSeconds = new EnumMap<>(Phase.class);
    private double phaseStart;
    private @Nullable String gate;
    private @Nullable Double precision;

    ManifestWriter(RunFolder folder, List<Warning> warnings) {
        this.folder = folder;
        // The thread that reads the exporter warns too.
        this.warnings = new CopyOnWriteArraySet<>(warnings);
    }

    /** Stores what the run stands on. From here on, a failure leaves a run that can be read. */
    public void begin(Manifest manifest) throws IOException {
        facts = manifest;
        save();
    }

    /** Goes on from the whole rounds of a stored run. */
    public void resume(Manifest stored) throws IOException {
        Manifest.Progress progress = stored.progress();
        rounds = progress.rounds();
        turns = progress.turns();
        earlierSeconds = progress.seconds();
        gate = progress.gate();
        precision = progress.precision();
        phaseSeconds.putAll(progress.phaseSeconds());
        progress.contenders().forEach(this::addContender);
        progress.jvms().stream().filter(jvm -> jvm.round() <= rounds).forEach(jvms::add);
        progress.warnings().stream()
                .filter(warning -> warning.kind() != Warning.Kind.PRECISION_MISSED)
                .forEach(warnings::add);
        progress.why().references().stream()
                .filter(reference -> reference.round() <= rounds)
                .forEach(references::add);
        flames.addAll(rounds == 0 ? List.of() : progress.why().flames());
        explanations = progress.why().explanations();
        requests.addAll(rounds == 0 ? List.of() : progress.why().requests());
        serverLoads.addAll(rounds == 0 ? List.of() : progress.why().serverLoads());
        progress.why().delays().stream()
                .filter(delay -> requireNonNullElse(delay.round(), 0) <= rounds)
                .forEach(delays::add);
        begin(stored);
    }

    public boolean hasBegun() {
        return facts != null;
    }

    /** Notes a rule that looks at the results after each round, which the intervals must allow for from then on. */
    public void stopBy(StopRule rule) {
        if (rule instanceof StopRule.Gate gated) {
            gate = gated.limits().toString();
        } else if (rule instanceof StopRule.Precision precise) {
            precision = precise.margin();
        }
    }

    public void addContender(Manifest.Entry entry) {
        entries.putIfAbsent(entry.label(), entry);
    }

    /** Replaces what was recorded of some JVMs with what is known of them now. */
    public void replaceJvms(List<Manifest.JvmOfRound> before, List<Manifest.JvmOfRound> now) throws IOException {
        jvms.removeAll(before);
        jvms.addAll(now);
        save();
    }

    public void setExplanations(List<Evidence.Explanation> watched) {
        explanations = watched;
    }

    /** The census so far, to which more can be added. */
    public List<RequestCounts> requests() {
        return requests;
    }

    public void addReferences(List<Evidence.Reference> more) {
        references.addAll(more);
    }

    public void addServerLoad(Evidence.ServerLoad load) {
        serverLoads.add(load);
    }

    public void addDelays(List<Evidence.Delay> more) {
        delays.addAll(more);
    }

    /** Notes a flame graph, and returns the file for it. */
    public Path addFlame(String name) {
        flames.add(name);
        return folder.path().resolve(name);
    }

    public void warn(Warning warning) {
        warnings.add(warning);
    }

    /** Adds warnings in place of the earlier ones of their kinds. */
    public void replaceWarnings(List<Warning> now) {
        warnings.removeIf(earlier -> now.stream().anyMatch(warning -> warning.kind() == earlier.kind()));
        warnings.addAll(now);
    }

    /** Books the time since the last phase ended. */
    public void endPhase(Phase phase) {
        double now = seconds();
        book(phase, now - phaseStart);
        phaseStart = now;
    }

    /** Ends the phase of these turns. Their windows count as measuring, and the rest as time between turns. */
    public void endTurns(List<Turn> played) {
        double windows = played.stream().mapToLong(Turn::nanos).sum() / 1e9;
        book(Phase.MEASURING, windows);
        phaseStart += windows;
        endPhase(Phase.BETWEEN_TURNS);
    }

    private void book(Phase phase, double seconds) {
        phaseSeconds.put(phase, Math.rint(100 * (phaseSeconds.getOrDefault(phase, 0.0) + seconds)) / 100);
    }

    /** How many rounds are whole. */
    public int rounds() {
        return rounds;
    }

    /** Marks a round as whole. */
    public Manifest endRound(int turnsSoFar) throws IOException {
        rounds++;
        turns = turnsSoFar;
        return save();
    }

    /** The time since the run began. */
    public double seconds() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3;
    }

    public Manifest save() throws IOException {
        return write(false, null);
    }

    /** Only the first line of a failure is stored. Further lines quote what another program printed, which may hold the user's data. */
    void end(@Nullable String failure) throws IOException {
        write(
                failure == null,
                failure == null ? null : failure.lines().findFirst().orElse(""));
    }

    private Manifest write(boolean finished, @Nullable String failure) throws IOException {
        Evidence evidence = new Evidence(
                explanations, List.copyOf(references), List.copyOf(delays), List.copyOf(flames), serverLoads, requests);
        Manifest manifest = requireNonNull(facts)
                .with(new Manifest.Progress(
                        finished,
                        rounds,
                        earlierSeconds + (long) seconds(),
                        failure,
                        List.copyOf(entries.values()),
                        jvms,
                        List.copyOf(warnings),
                        evidence,
                        turns,
                        phaseSeconds,
                        gate,
                        precision));
        folder.write(manifest);
        return manifest;
    }
}
