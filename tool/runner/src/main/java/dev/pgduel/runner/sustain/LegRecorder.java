package dev.pgduel.runner.sustain;

import dev.pgduel.results.csv.ResultsCsv;
import dev.pgduel.results.csv.WindowsCsv;
import dev.pgduel.results.store.Layer;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.SustainedRun;
import dev.pgduel.results.store.Window;
import dev.pgduel.runner.run.ManifestWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Keeps a sustained run's folder up to date, so that a kill at any moment leaves it readable. */
public final class LegRecorder {
    private final RunFolder folder;
    private final ManifestWriter manifest;
    private final List<Leg> legs = new ArrayList<>();
    private Window last = new Window(0, 0, 0, null);

    LegRecorder(RunFolder folder, ManifestWriter manifest) {
        this.manifest = manifest;
        this.folder = folder;
    }

    /** Starts a leg. The first one's facts stand for the run. */
    Leg begin(Manifest facts, String label, Map<Layer, Leg.Experiment> experiments) throws IOException {
        if (!legs.isEmpty()) {
            return next(label, experiments);
        }
        folder.appendText(SustainedRun.WINDOWS, "");
        folder.appendText(SustainedRun.PROBES, "");
        folder.appendText(ResultsCsv.FILE, WindowsCsv.HEADER);
        addLeg(label, experiments);
        manifest.begin(facts);
        return current();
    }

    /** Starts a leg that is not the first. */
    Leg next(String label, Map<Layer, Leg.Experiment> experiments) throws IOException {
        addLeg(label, experiments);
        manifest.save();
        return current();
    }

    private void addLeg(String label, Map<Layer, Leg.Experiment> experiments) throws IOException {
        legs.add(new Leg(nextLeg(), label, manifest.seconds(), experiments, null));
        last = new Window(legs.size(), 0, 0, null);
        folder.replace(SustainedRun.LEGS, legs);
    }

    int nextLeg() {
        return legs.size() + 1;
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

    void endLeg(Leg.End end) throws IOException {
        legs.set(legs.size() - 1, current().ended(end));
        folder.replace(SustainedRun.LEGS, legs);
        manifest.save();
    }

    private Leg current() {
        return legs.get(legs.size() - 1);
    }
}
