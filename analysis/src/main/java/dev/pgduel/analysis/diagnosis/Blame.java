package dev.pgduel.analysis.diagnosis;

import dev.pgduel.format.Layer;
import dev.pgduel.format.Leg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layer that is blamed for a slowdown, with the evidence and what was ruled out. */
public record Blame(Layer layer, List<String> evidence, List<String> ruledOut, Leg.@Nullable Experiment next) {}
