package dev.pgduel.cli.sustain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.render.ResultsCsv;
import dev.pgduel.analysis.render.WindowsCsv;
import dev.pgduel.analysis.run.Layer;
import dev.pgduel.analysis.run.Leg;
import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.Reading;
import dev.pgduel.analysis.run.RunFolder;
import dev.pgduel.analysis.run.SustainedRun;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.analysis.run.Why;
import dev.pgduel.analysis.run.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps a sustained run's folder up to date, so that a kill at any moment leaves it readable. */
final class LegLedger {
    private final RunFolder folder;
    private final long startNanos = System.nanoTime();
    private final List<Leg> legs = new ArrayList<>();
    private final List<Manifest.Entry> entries = new ArrayList<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private @Nullable Manifest manifest;
    private Window last = new Window(0, 0, 0, null);

    LegLedger(RunFolder folder) {
        this.folder = folder;
    }

    /** Starts a leg. The first one's facts stand for the run. */
    Leg begin(Manifest facts, String label, Map<Layer, Leg.Experiment> experiments) throws IOException {
        if (manifest == null) {
            manifest = facts;
            folder.appendText(SustainedRun.WINDOWS, "");
            folder.appendText(SustainedRun.PROBES, "");
            folder.appendText(ResultsCsv.FILE, WindowsCsv.HEADER);
        }
        legs.add(new Leg(nextLeg(), label, seconds(), experiments, null));
        last = new Window(legs.size(), 0, 0, null);
        save(false, null);
        return current();
    }

    int nextLeg() {
        return legs.size() + 1;
    }

    void enter(Manifest.Entry entry) {
        entries.add(entry);
    }

    void add(List<Window> windows) throws IOException {
        if (!windows.isEmpty()) {
            folder.appendLines(SustainedRun.WINDOWS, windows);
            folder.appendText(ResultsCsv.FILE, WindowsCsv.rows(current(), last, windows));
            last = windows.get(windows.size() - 1);
        }
    }

    /** The latest window of the current leg. */
    Window last() {
        return last;
    }

    void add(Reading reading) throws IOException {
        folder.appendLines(SustainedRun.PROBES, List.of(reading));
    }

    void warn(Warning warning) {
        warnings.add(warning);
    }

    void endLeg(Leg.End end) throws IOException {
        legs.set(legs.size() - 1, current().ended(end));
        save(false, null);
    }

    boolean hasBegun() {
        return manifest != null;
    }

    void end(@Nullable String failure) throws IOException {
        save(failure == null, failure);
    }

    private Leg current() {
        return legs.get(legs.size() - 1);
    }

    private double seconds() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3;
    }

    private void save(boolean finished, @Nullable String failure) throws IOException {
        folder.replace(SustainedRun.LEGS, legs);
        folder.write(requireNonNull(manifest)
                .with(new Manifest.Progress(
                        finished,
                        0,
                        (long) seconds(),
                        failure,
                        entries,
                        List.of(),
                        List.copyOf(warnings),
                        Why.NOTHING)));
    }
}
