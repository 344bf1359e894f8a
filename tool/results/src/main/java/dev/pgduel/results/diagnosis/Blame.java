package dev.pgduel.results.diagnosis;

import dev.pgduel.results.store.Layer;
import dev.pgduel.results.store.Leg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layer that is blamed for a slowdown, with the evidence and what was ruled out. */
public record Blame(Layer layer, List<String> evidence, List<String> ruledOut, Leg.@Nullable Experiment next) {}
